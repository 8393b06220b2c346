"""Running students' code in other processes.

`launcher` starts them from `template`, `confine` shuts each one in, `workspace` is what runs
inside, and `session` talks to it over `wire` from the trusted side.
"""
