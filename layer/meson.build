layer_sources = files(
  'dispatch.c',
  'dump.c',
  'job.c',
  'known.c',
  'log.c',
  'objects.c',
  'pipelines.c',
  'settings.c',
  'shader_objects.c',
  'state.c',
  'table.c',
)
layer_options = {
  'dependencies': [stagelink_dep, dependency('threads'), vulkan_headers.partial_dependency(compile_args: true)],
  'gnu_symbol_visibility': 'hidden',
  'link_language': 'c',
}
layer_args = ['-D_GNU_SOURCE', '-Wall', '-Wextra'] + (build_tests ? ['-Werror'] : [])
# Pipelines are numbered and counted for the whole process, though the loader closes a layer with each instance.
layer_link_args = ['-Wl,-z,nodelete', '-Wl,--gc-sections']

layer = shared_library(
  'VkLayer_stagelink',
  layer_sources,
  c_args: layer_args,
  link_args: layer_link_args,
  kwargs: layer_options,
  install: true,
)

# This one lets VK_ADD_LAYER_PATH name the build folder.
configure_file(
  input: 'manifest.json.in',
  output: 'VkLayer_stagelink.json',
  configuration: {'library': './libVkLayer_stagelink.so'},
)
subdir('installed')

if build_tests
  subdir('tests')
endif
