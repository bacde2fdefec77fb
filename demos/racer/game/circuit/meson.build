racer_circuit_sources = files()
