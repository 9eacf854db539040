mesa_build = get_option('mesa_build_dir')

# passes/ is built on from_nir/ and to_nir/, and those on mapping/. No other include leaves its folder.
upward_includes = 'grep -rE \'include "\\.\\./\' mapping from_nir to_nir | grep -v \'"\\.\\./mapping/\''
test(
  'layers',
  find_program('sh'),
  args: ['-c', 'ls -d mapping from_nir to_nir && ! ' + upward_includes],
  workdir: meson.current_source_dir() / '..',
  suite: 'mesa',
)

if mesa_source == '' and mesa_build == ''
  test('needs mesa_source_dir and mesa_build_dir', find_program('sh'), args: ['-c', 'exit 77'], suite: 'mesa')
  subdir_done()
endif
if not fs.is_absolute(mesa_source) or not fs.is_file(mesa_source / 'VERSION')
  error('mesa_source_dir must be the absolute path of Mesa\'s source, not "@0@"'.format(mesa_source))
endif

nir_archives = []
foreach archive : [
  'compiler/spirv/libvtn.a',
  'compiler/nir/libnir.a',
  'compiler/libcompiler.a',
  'util/libmesa_util.a',
  'util/blake3/libblake3.a',
  'c11/impl/libmesa_util_c11.a',
]
  if not fs.is_absolute(mesa_build) or not fs.is_file(mesa_build / 'src' / archive)
    error('mesa_build_dir must be the absolute path of a built Mesa, with src/@0@'.format(archive))
  endif
  nir_archives += mesa_build / 'src' / archive
endforeach

ask_mesa = find_program('mesa_build.py')
nir_headers = declare_dependency(
  compile_args: run_command(ask_mesa, 'compile', mesa_build, check: true).stdout().splitlines()
  + ['-isystem' + mesa_source / 'src/gallium/include', '-isystem' + mesa_source / 'src/gallium/auxiliary'],
)
nir_libraries = declare_dependency(link_args: nir_archives + ['-lm'], dependencies: dependency('threads'))

# Assertions must be on or off as they are in Mesa, whose own arguments say which.
mesa_options = ['b_ndebug=false', 'warning_level=2', 'werror=true']

bridge = declare_dependency(
  link_with: static_library(
    'stagelink_nir',
    dependencies: [stagelink_nir_tgsi_dep, nir_headers],
    override_options: mesa_options,
    pic: true,
  ),
  include_directories: stagelink_nir_include,
  dependencies: [stagelink_dep, nir_headers],
)
harness = declare_dependency(
  link_with: static_library(
    'harness',
    ['cases.c', 'linkers.c', 'pipelines.c', 'prepare.c'],
    dependencies: bridge,
    override_options: mesa_options,
  ),
  dependencies: [bridge, nir_libraries],
)

foreach name : ['costs', 'effects', 'io_semantics', 'motion', 'resources']
  test(name, executable(name, name + '.c', dependencies: harness, override_options: mesa_options), suite: 'mesa')
endforeach

pipelines = meson.project_source_root() / 'examples'
foreach name : ['changes', 'exact_link', 'failures', 'masks', 'round_trip', 'slots', 'validity']
  program = executable(name, name + '.c', dependencies: harness, override_options: mesa_options)
  test(name, program, args: pipelines, suite: 'mesa', timeout: 0)
endforeach

# Mesa's scan is part of Gallium, which a build may lack.
gallium_archive = mesa_build / 'src/gallium/auxiliary/libgallium.a'
if fs.is_file(gallium_archive)
  program = executable(
    'exact_scan',
    'exact_scan.c',
    'scan_faults.c',
    link_args: gallium_archive,
    dependencies: harness,
    override_options: mesa_options,
  )
  test('exact_scan', program, args: pipelines, suite: 'mesa', timeout: 0)
endif

# The benchmark takes only the clean-up loop from this, and the linker drops the rest.
glsl_linker = mesa_build / 'src/compiler/glsl/libglsl.a.p/gl_nir_linker.c.o'
if fs.is_file(glsl_linker)
  program = executable(
    'link_benchmark',
    'benchmark.c',
    link_args: [glsl_linker, '-Wl,--gc-sections'],
    dependencies: harness,
    override_options: mesa_options,
  )
  benchmark('link step', program, args: pipelines, suite: 'mesa', timeout: 0)
endif

# The real drivers: Mesa's own objects, linked again with stagelink standing in.
has_cpp = add_languages('cpp', native: false, required: false)
radv = mesa_build / 'src/amd/vulkan/libvulkan_radeon.so'
if has_cpp and fs.is_file(radv)
  relink_args = run_command(ask_mesa, 'link', mesa_build, radv, check: true).stdout().splitlines()
  foreach function : [
    'nir_compact_varyings',
    'nir_link_opt_varyings',
    'nir_link_xfb_varyings',
    'nir_lower_io_arrays_to_elements',
    'nir_lower_io_to_scalar_early',
    'nir_opt_varyings',
    'nir_remove_unused_varyings',
  ]
    relink_args += '-Wl,--wrap=' + function
  endforeach
  relinked = shared_library(
    'vulkan_radeon_stagelink',
    'radv_stand_ins.c',
    dependencies: bridge,
    link_args: relink_args,
    link_language: 'cpp',
    override_options: mesa_options,
  )
  program = executable(
    'radv',
    'radv.c',
    'vulkan.c',
    dependencies: [harness, dependency('dl')],
    override_options: mesa_options,
  )
  test('radv', program, args: [radv, relinked, pipelines], suite: 'mesa', timeout: 0)
else
  test('needs a built RADV', find_program('sh'), args: ['-c', 'exit 77'], suite: 'mesa')
endif

gallium = run_command(ask_mesa, 'gallium', mesa_build, check: true).stdout().strip()
if gallium == '' or not has_cpp
  test('needs a built libgallium', find_program('sh'), args: ['-c', 'exit 77'], suite: 'mesa')
  subdir_done()
endif

relink_args = run_command(ask_mesa, 'link', mesa_build, gallium, check: true).stdout().splitlines()
foreach function : [
  'nir_link_opt_varyings',
  'nir_link_varying_precision',
  'nir_lower_io',
  'nir_lower_io_to_scalar',
  'nir_lower_io_to_scalar_early',
  'nir_opt_varyings',
  'nir_tgsi_scan_shader',
]
  relink_args += '-Wl,--wrap=' + function
endforeach
relinked = shared_library(
  fs.stem(gallium),
  'stand_ins.c',
  name_prefix: '',
  dependencies: bridge,
  link_args: relink_args,
  link_language: 'cpp',
  override_options: mesa_options,
)
dispatch = shared_module('piglit_dispatch', 'piglit_dispatch.c', override_options: mesa_options)

foreach driver : ['llvmpipe', 'softpipe']
  if relink_args.contains(mesa_build / f'src/gallium/drivers/@driver@/lib@driver@.a')
    test(
      driver,
      find_program('run_piglit.py'),
      args: ['--driver', driver, '--mesa-build', mesa_build, '--dispatch', dispatch, '--relinked', relinked],
      suite: 'mesa',
      timeout: 0,
    )
  endif
endforeach
