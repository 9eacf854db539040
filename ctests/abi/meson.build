foreach suite, variant : variants
  foreach release : ['0.1.0']
    program = executable(
      f'@suite@-older-@release@',
      'older.c',
      '../fixtures.c',
      c_args: test_args + ['-g'] + variant[1],
      link_args: variant[1],
      include_directories: 'released' / release,
      dependencies: [variant[0].partial_dependency(links: true, link_args: true), test_deps],
    )
    test('older-' + release, program, suite: suite)
  endforeach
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
