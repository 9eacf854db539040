# The driver and the validation layer are those that scripts/install-tools unpacks. An RPATH, unlike
# a RUNPATH, also holds for what the Vulkan loader opens, and unlike a variable it leaves child processes alone.
tools_dir = meson.project_source_root() / 'target/tools'
tools_rpath = '@0@/conda/lib:@0@/mesa/usr/lib/@1@-linux-gnu'.format(tools_dir, host_machine.cpu_family())

drawing_deps = [
  pipeline_files_dep,
  dependency('vulkan', version: '>= 1.3', required: false, disabler: true),
  dependency('spirv-cross-c-shared', required: false, disabler: true),
  declare_dependency(
    compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    link_args: '-Wl,--disable-new-dtags',
  ),
]
drawing = static_library(
  'drawing',
  'audit.cpp',
  'command.cpp',
  'compare.cpp',
  'device.cpp',
  'interface.cpp',
  'picture.cpp',
  'renderer.cpp',
  'resources.cpp',
  'scene.cpp',
  'setup.cpp',
  'stages.cpp',
  dependencies: drawing_deps,
  override_options: pipelines_options,
)
drawing_options = {'link_with': drawing, 'build_rpath': tools_rpath, 'override_options': pipelines_options}

executable('draw', 'tool.cpp', dependencies: drawing_deps, kwargs: drawing_options)
faults = executable('draw-faults', 'faults.cpp', dependencies: drawing_deps, kwargs: drawing_options)
state = executable('draw-state', 'state.cpp', dependencies: drawing_deps, kwargs: drawing_options)
draw_test = executable('draw-test', 'test.cpp', dependencies: [drawing_deps, pipelines_dep], kwargs: drawing_options)
if is_disabler(draw_test)
  # Reported as skipped.
  test('examples', find_program('sh'), args: ['-c', 'exit 77'], suite: 'draw')
else
  test('examples', draw_test, args: examples_dir, suite: 'draw', timeout: 300)
  test('faults', faults, suite: 'draw', timeout: 300)
  test('state', state, suite: 'draw', timeout: 300)
endif
