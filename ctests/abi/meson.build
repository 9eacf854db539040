baseline = executable('baseline', 'baseline.c', c_args: test_args, dependencies: shared_dep)
test('baseline', baseline, suite: 'abi')

# Only the compiler runs, so no 32-bit Rust is needed. The second aligns 64-bit fields as Arm does.
foreach name, machine : {'x86': ['-m32'], 'x86-aligned': ['-m32', '-malign-double'], 'native': []}
  if cc.has_multi_arguments(machine)
    test(
      'layout-' + name,
      find_program('sh'),
      args: ['-c', '"$@"', 'sh', cc.cmd_array(), machine, test_args, '-std=c11', '-ffreestanding', '-Wpadded']
      + ['-fsyntax-only', '-I', meson.project_source_root() / 'include', files('layout.c', 'baseline.c')],
      suite: 'abi',
    )
  endif
endforeach

test(
  'exports',
  find_program('exports.sh'),
  args: [stagelink_shared, meson.project_source_root()],
  suite: 'abi',
)

neighbour = static_library(
  'neighbour',
  'neighbour.rs',
  rust_abi: 'c',
  override_options: ['rust_std=2021', 'b_lto=false'],
)
orders = {'before': [stagelink_static, neighbour], 'after': [neighbour, stagelink_static]}
foreach order, libraries : orders
  program = executable(
    order + '-neighbour',
    'neighbour.c',
    '../fixtures.c',
    c_args: test_args,
    include_directories: stagelink_include,
    link_with: libraries,
  )
  test(order + '-neighbour', program, suite: 'abi')
endforeach
