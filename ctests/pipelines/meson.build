# For the drawing tools and the benchmarks, which are built only if their libraries are installed.
pipelines_options = ['cpp_std=c++17', 'optimization=1']
pipeline_files_dep = disabler()
pipelines_dep = disabler()
if cc.has_header('spirv/unified1/spirv.h')
  pipelines = static_library(
    'pipelines',
    'files.cpp',
    'link.cpp',
    cpp_args: strict_args,
    include_directories: stagelink_include,
    override_options: pipelines_options,
  )
  pipeline_files_dep = declare_dependency(compile_args: strict_args, link_with: pipelines)
  pipelines_dep = declare_dependency(dependencies: [pipeline_files_dep, stagelink_dep])
endif
