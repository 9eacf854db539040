bench_options = {
  'dependencies': [pipelines_dep, dependency('SPIRV-Tools', required: false, disabler: true)],
  'override_options': ['cpp_std=c++17', 'optimization=2'],
}
bench_common = static_library('bench', 'measure.cpp', 'synthetic.cpp', kwargs: bench_options)

executable('speed', 'speed.cpp', link_with: bench_common, kwargs: bench_options)
executable('scaling', 'scaling.cpp', 'shapes.cpp', link_with: bench_common, kwargs: bench_options)
executable('refusal', 'refusal.cpp', link_with: bench_common, kwargs: bench_options)
