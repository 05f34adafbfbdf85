"""`python -m stackreel record`: CPython 3.15's own sampler, writing an archive as it goes."""
