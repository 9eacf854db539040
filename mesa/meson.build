fs = import('fs')

# The Mesa that the bridge would be compiled for: the project that this one is part of, or that of the tests.
mesa_source = meson.is_subproject() ? meson.global_source_root() : get_option('mesa_source_dir')
mesa_refusal = ''
if fs.is_absolute(mesa_source) and fs.is_file(mesa_source / 'VERSION')
  mesa_version = fs.read(mesa_source / 'VERSION').strip()
  is_mesa = not meson.is_subproject() or fs.is_file(mesa_source / 'src/compiler/nir/nir.h')
  if is_mesa and not mesa_version.startswith('25.1.') and not get_option('allow_untested_mesa')
    mesa_refusal = (
      'The NIR bridge is tested with Mesa 25.1, not @0@. Port @1@ as docs/mesa.md says, and set -D@2@allow_untested_mesa=true.'
    ).format(mesa_version, meson.current_source_dir() / 'mapping/version.h', meson.is_subproject() ? 'stagelink:' : '')
  endif
endif

# NIR's layout depends on how Mesa is configured, so the bridge is compiled as part of the driver.
stagelink_nir_include = include_directories('include')
stagelink_nir_sources = files(
  'from_nir/effects.c',
  'from_nir/info.c',
  'from_nir/instructions.c',
  'from_nir/pipeline.c',
  'from_nir/position.c',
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
  'passes/costs.c',
  'passes/link.c',
  'passes/lower.c',
  'passes/lowered_interface.c',
  'to_nir/build.c',
  'to_nir/build_composites.c',
  'to_nir/build_intrinsics.c',
  'to_nir/build_memory.c',
  'to_nir/finish.c',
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
if mesa_refusal != ''
  assert(meson.is_subproject(), mesa_refusal)
  # A driver that takes only the C API still builds, and one that asks for the bridge stops.
  warning(mesa_refusal)
  stagelink_nir_dep = dependency('', required: false)
  stagelink_nir_tgsi_dep = stagelink_nir_dep
endif
foreach static : [true, false]
  meson.override_dependency('stagelink-nir', stagelink_nir_dep, static: static)
  meson.override_dependency('stagelink-nir-tgsi', stagelink_nir_tgsi_dep, static: static)
endforeach

if build_tests
  subdir('tests')
endif
