add_languages('cpp', native: false)

strict_args = ['-Wall', '-Wextra', '-Werror']
examples_dir = meson.project_source_root() / 'examples'
test_args = strict_args + [
  '-Wpedantic',
  '-DEXAMPLES_DIR="@0@"'.format(examples_dir),
  '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
]
test_deps = [dependency('threads'), cc.find_library('m', required: false)]
shared_dep = declare_dependency(include_directories: stagelink_include, link_with: stagelink_shared)

api_tests = {
  'arguments': ['arguments.c'],
  'descriptions': ['descriptions.c'],
  'driver': ['driver/main.c', 'driver/programs.c', 'driver/ir.c', 'driver/convert.c', 'driver/apply.c'],
  'edits': ['edits.c'],
  'float_environment': ['float_environment.c'],
  'link': ['link.c'],
  'matching': ['matching.c'],
  'prepared': ['prepared.c'],
  'scan': ['scan.c'],
  'lower': ['lower.c'],
  'spirv': ['spirv.c'],
  'stages': ['stages.c'],
  'threads': ['threads.cpp'],
}

# Each runs on the shared library, and under the sanitizers on the static one.
sanitize = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
variants = {'api': [shared_dep, []]}
if cc.has_multi_link_arguments(sanitize)
  variants += {'sanitized': [stagelink_dep, sanitize]}
endif
foreach suite, variant : variants
  args = test_args + ['-g'] + variant[1]
  fixtures = static_library(
    suite + '-fixtures',
    'fixtures.c',
    c_args: args,
    include_directories: stagelink_include,
  )
  foreach name, sources : api_tests
    program = executable(
      f'@suite@-@name@',
      sources,
      c_args: args,
      cpp_args: args,
      link_args: variant[1],
      link_with: fixtures,
      dependencies: [variant[0], test_deps],
      override_options: ['optimization=1'],
    )
    test(name, program, suite: suite, timeout: 120)
  endforeach
endforeach

# The sanitizers see Rust's allocations but not its loads and stores:
# meson test --setup valgrind --suite api
valgrind = find_program('valgrind', required: false)
if valgrind.found()
  add_test_setup(
    'valgrind',
    exe_wrapper: [valgrind, '-q', '--error-exitcode=1', '--leak-check=full'],
    timeout_multiplier: 5,
  )
endif

basic = [examples_dir / 'basic/basic.vert.spv', examples_dir / 'basic/basic.frag.spv']
example = executable('example', '../examples/link.c', c_args: test_args, dependencies: shared_dep)
test('example', example, args: basic, suite: 'api')
if cc.has_header('vulkan/vulkan.h')
  example = executable('driver-example', '../examples/driver.c', c_args: test_args, dependencies: shared_dep)
  test('driver example', example, args: basic, suite: 'api')
endif

subdir('abi')
subdir('pipelines')
subdir('draw')
