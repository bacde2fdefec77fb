# Tuned values. This remakes them:
#   lamina tune demos/asteroids/studies/steering.yaml
# Goal: lowest deaths / hits. On 12 fresh seeds, with 95% confidence intervals:
#   tuned       0.0029 (0.0021 to 0.0036)
#   game's own  0.0084 (0.0064 to 0.0106)
#   difference  -0.0056 (-0.0075 to -0.0037)
# Required: hits >= 1830. It is met:
#   tuned       2008 (1964 to 2060)
#   game's own  1778 (1710 to 1835)
# The tuned values are better than the game's own.
steering.warning: 3.9
steering.clearance: 3
steering.loyalty: 0.26
steering.minded: 9
steering.gun_range: 610
steering.margin: 4
steering.horizon: 1.15
steering.gap: 19
steering.shyness: 0.7
steering.pace: 0.05
