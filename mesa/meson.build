# NIR's layout depends on how Mesa is configured, so the bridge is compiled as part of the driver.
stagelink_nir_include = include_directories('include')
stagelink_nir_sources = files(
  'apply.c',
  'apply_variables.c',
  'build.c',
  'build_composites.c',
  'build_memory.c',
  'call.c',
  'convert.c',
  'convert_code.c',
  'convert_types.c',
  'convert_variables.c',
  'effects.c',
  'info.c',
  'link.c',
  'locations.c',
  'lower.c',
  'lowered_io.c',
  'masks.c',
  'operations.c',
  'outputs.c',
  'qualifiers.c',
  'settle.c',
  'tags.c',
  'values.c',
)

stagelink_nir_dep = declare_dependency(
  sources: stagelink_nir_sources,
  include_directories: stagelink_nir_include,
  dependencies: stagelink_dep,
)
# The same with the scan, which needs Gallium's headers.
stagelink_nir_tgsi_dep = declare_dependency(sources: files('scan.c'), dependencies: stagelink_nir_dep)
foreach static : [true, false]
  meson.override_dependency('stagelink-nir', stagelink_nir_dep, static: static)
  meson.override_dependency('stagelink-nir-tgsi', stagelink_nir_tgsi_dep, static: static)
endforeach

if build_tests
  subdir('tests')
endif
