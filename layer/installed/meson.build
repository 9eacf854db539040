# The library's path is relative to the manifest, so the installation works wherever it is put.
manifest_dir = get_option('prefix') / get_option('datadir') / 'vulkan/explicit_layer.d'
library_dir = import('fs').relative_to(get_option('prefix') / get_option('libdir'), manifest_dir)
configure_file(
  input: '../manifest.json.in',
  output: 'VkLayer_stagelink.json',
  configuration: {'library': library_dir / 'libVkLayer_stagelink.so'},
  install_dir: manifest_dir,
)
