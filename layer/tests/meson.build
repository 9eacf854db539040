# The tests use the newest headers, the driver and the validation layer that scripts/install-tools unpacks.
newest_headers = tools_dir / 'vulkan/include'
glslang = find_program(tools_dir / 'conda/bin/glslang', required: false)
spirv_link = find_program(tools_dir / 'conda/bin/spirv-link', required: false)
if not import('fs').is_dir(newest_headers / 'vulkan') or not glslang.found()
  # Reported as skipped.
  test('calls', find_program('sh'), args: ['-c', 'exit 77'], suite: 'layer')
  subdir_done()
endif

awkward_name = '../it\'s $(exit) `a` name'
shaders = {}
foreach name, source : {
  'scene.vert': ['scene.vert'],
  'scene.geom': ['scene.geom'],
  'scene.frag': ['scene.frag'],
  'uniforms.vert': ['scene.vert', '-DWITH_UNIFORMS'],
  'named.vert': ['scene.vert', ['-e', awkward_name, '--source-entrypoint', 'main']],
  'named.frag': ['scene.frag', ['-e', awkward_name, '--source-entrypoint', 'main']],
}
  command = [glslang, '--quiet', '-V', source.get(1, []), '@INPUT@', '-o', '@OUTPUT@']
  shaders += {name: custom_target(input: source[0], output: name + '.spv', command: command)}
endforeach
all_shaders = [
  custom_target(
    input: [shaders['named.vert'], shaders['named.frag']],
    output: 'both.spv',
    command: [spirv_link, '--target-env', 'vulkan1.0', '@INPUT@', '-o', '@OUTPUT@'],
  ),
]
foreach name, target : shaders
  all_shaders += target
endforeach

checked = cc.has_multi_link_arguments(sanitize) ? sanitize : []
checked_args = layer_args + checked + ['-g', '-isystem', newest_headers]
checked_layer = shared_library(
  'VkLayer_stagelink',
  layer_sources,
  c_args: checked_args,
  link_args: layer_link_args + checked,
  override_options: ['optimization=1'],
  kwargs: layer_options,
  name_prefix: 'checked-',
)
configure_file(
  input: '../manifest.json.in',
  output: 'VkLayer_stagelink.json',
  configuration: {'library': './checked-VkLayer_stagelink.so'},
)

program_options = {
  'c_args': checked_args + [
    '-DSHADER_DIR="@0@"'.format(meson.current_build_dir()),
    '-DAWKWARD_NAME="@0@"'.format(awkward_name),
  ],
  'link_args': checked,
  'include_directories': stagelink_include,
  'override_options': ['optimization=0', 'c_std=c2x'],
}
calls = executable('calls', 'calls.c', 'common.c', 'mock.c', link_with: checked_layer, kwargs: program_options)
pictures = executable('pictures', 'pictures.c', 'common.c', dependencies: vulkan_headers, kwargs: program_options)

test_options = {'depends': [all_shaders, checked_layer, layer], 'suite': 'layer', 'timeout': 120}
test('calls', calls, kwargs: test_options)

with_command = environment()
with_command.prepend('PATH', meson.project_source_root() / 'target/debug')
test('dumps', calls, args: 'dumps', env: with_command, kwargs: test_options)

on_lavapipe = {
  'LD_LIBRARY_PATH': tools_rpath,
  'VK_DRIVER_FILES': tools_dir / 'mesa/usr/share/vulkan/icd.d/lvp_icd.json',
  'VK_LAYER_PATH': meson.current_build_dir() + ':' + tools_dir / 'conda/share/vulkan/explicit_layer.d',
  'VK_LOADER_LAYERS_DISABLE': '~implicit~',
  'VK_LAYER_CHECK_SHADERS_CACHING': 'false',
  'VK_LAYER_ENABLE_MESSAGE_LIMIT': 'false',
  'MESA_SHADER_CACHE_DISABLE': 'true',
}
test('pictures', pictures, env: on_lavapipe, kwargs: test_options)
