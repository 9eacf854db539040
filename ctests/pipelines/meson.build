# For the drawing tools and the benchmarks, which are built only if their libraries are installed.
pipelines_options = ['cpp_std=c++17', 'optimization=1']
pipelines_dep = disabler()
if cc.has_header('spirv/unified1/spirv.h')
  pipelines_dep = declare_dependency(
    compile_args: strict_args,
    dependencies: stagelink_dep,
    link_with: static_library(
      'pipelines',
      'files.cpp',
      'link.cpp',
      cpp_args: strict_args,
      include_directories: stagelink_include,
      override_options: pipelines_options,
    ),
  )
endif
