"""The ways to compile an op: what each supports, its configs, its rules, its demand and its template."""
