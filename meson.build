project(
  'stagelink',
  'c',
  'rust',
  version: '0.1.0',
  license: 'MIT',
  license_files: 'LICENSE',
  meson_version: '>= 1.7',
  default_options: ['buildtype=release', 'b_ndebug=if-release', 'c_std=c11', 'cpp_std=c++11'],
)

cc = meson.get_compiler('c')
rustc = meson.get_compiler('rust')
if rustc.version().version_compare('< 1.85')
  error('stagelink needs rustc 1.85 or later, not', rustc.version())
endif

is_standalone = not meson.is_subproject()
stagelink_include = include_directories('include')

rust_args = ['--cfg', 'feature="ffi"', '--cfg', 'feature="spirv"']
if get_option('optimization') in ['2', '3', 's']
  rust_args += ['-C', 'codegen-units=1']
endif
if not is_standalone
  # A newer rustc's warnings must not stop a driver that builds with werror.
  rust_args += ['--cap-lints', 'allow']
endif

stagelink_static = static_library(
  'stagelink',
  'src/lib.rs',
  rust_abi: 'c',
  rust_args: rust_args,
  # With LTO, the standard library's symbols clash with those of another Rust library in the driver.
  override_options: ['rust_std=2021', 'b_lto=false'],
  pic: true,
  install: is_standalone,
)

stagelink_dep = declare_dependency(
  include_directories: stagelink_include,
  link_with: stagelink_static,
  # A driver should export neither our symbols nor Rust's.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,libstagelink.a'),
)
foreach static : [true, false]
  meson.override_dependency('stagelink', stagelink_dep, static: static)
endforeach

if is_standalone
  exports = meson.current_source_dir() / 'src/ffi/exports.map'
  stagelink_shared = shared_library(
    'stagelink',
    link_whole: stagelink_static,
    link_language: 'c',
    link_args: ['-Wl,--version-script,' + exports, '-Wl,--gc-sections'],
    link_depends: exports,
    version: meson.project_version(),
    soversion: 0,
    install: true,
  )

  install_headers(
    'include/stagelink.h',
    'include/stagelink_enums.h',
    'include/stagelink_ops.h',
    'include/stagelink_shader.h',
  )
  import('pkgconfig').generate(
    stagelink_shared,
    description: 'Links the stages of a graphics pipeline and lowers their variables and I/O',
    libraries_private: stagelink_static,
  )
endif

build_tests = is_standalone and get_option('tests')
if build_tests
  subdir('ctests')
  subdir('benches')
endif
subdir('mesa')

layer_feature = get_option('layer').disable_auto_if(not is_standalone).require(host_machine.system() == 'linux')
vulkan_headers = dependency('vulkan', version: '>= 1.3.239', required: layer_feature)
if vulkan_headers.found()
  subdir('layer')
endif
