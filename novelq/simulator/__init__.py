"""A stand-in model server, for rehearsals, tests and benchmarks. It sees only the HTTP request."""
