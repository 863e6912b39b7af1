# The welcome page's sample: a capture that the tests use too, beside the scripts that made it.
sample_dir = meson.project_source_root() / 'tests' / 'data' / 'timeline'
app_sample = []

foreach name : ['jax-train.xplane.pb.zst', 'scripts/model.py', 'scripts/train.py']
  app_sample += import('fs').copyfile(
    sample_dir / name,
    install: true,
    install_dir: datadir / 'tracery' / 'sample',
  )
endforeach
