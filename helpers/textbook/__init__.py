"""Each algorithm as its definition reads: short and slow. The fast versions must agree."""
