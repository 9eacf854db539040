# NIR's layout depends on how Mesa is configured, so the bridge is compiled as part of the driver.
stagelink_nir_include = include_directories('include')
stagelink_nir_sources = files(
  'from_nir/effects.c',
  'from_nir/info.c',
  'from_nir/instructions.c',
  'from_nir/pipeline.c',
  'from_nir/shader.c',
  'from_nir/tags.c',
  'from_nir/types.c',
  'from_nir/variables.c',
  'mapping/locations.c',
  'mapping/lowered_io.c',
  'mapping/operations.c',
  'mapping/qualifiers.c',
  'mapping/stages.c',
  'passes/call.c',
  'passes/link.c',
  'passes/lower.c',
  'passes/lowered_interface.c',
  'to_nir/build.c',
  'to_nir/build_composites.c',
  'to_nir/build_intrinsics.c',
  'to_nir/build_memory.c',
  'to_nir/info.c',
  'to_nir/outputs.c',
  'to_nir/shader.c',
  'to_nir/values.c',
  'to_nir/variables.c',
)

stagelink_nir_dep = declare_dependency(
  sources: stagelink_nir_sources,
  include_directories: stagelink_nir_include,
  dependencies: stagelink_dep,
)
# The same with the scan, which needs Gallium's headers.
stagelink_nir_tgsi_dep = declare_dependency(sources: files('passes/scan.c'), dependencies: stagelink_nir_dep)
foreach static : [true, false]
  meson.override_dependency('stagelink-nir', stagelink_nir_dep, static: static)
  meson.override_dependency('stagelink-nir-tgsi', stagelink_nir_tgsi_dep, static: static)
endforeach

if build_tests
  subdir('tests')
endif
