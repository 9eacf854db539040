drawing_deps = [
  pipelines_dep,
  dependency('vulkan', version: '>= 1.3', required: false, disabler: true),
  dependency('spirv-cross-c-shared', required: false, disabler: true),
]
drawing = static_library(
  'drawing',
  'compare.cpp',
  'device.cpp',
  'interface.cpp',
  'picture.cpp',
  'renderer.cpp',
  'resources.cpp',
  'scene.cpp',
  dependencies: drawing_deps,
  override_options: pipelines_options,
)
drawing_options = {'link_with': drawing, 'dependencies': drawing_deps, 'override_options': pipelines_options}

executable('draw', 'tool.cpp', kwargs: drawing_options)
draw_test = executable('draw-test', 'test.cpp', kwargs: drawing_options)
if is_disabler(draw_test)
  # Reported as skipped.
  test('examples', find_program('sh'), args: ['-c', 'exit 77'], suite: 'draw')
else
  test('examples', draw_test, args: examples_dir, suite: 'draw', timeout: 300)
endif
