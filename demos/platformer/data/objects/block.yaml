# A block that holds a prize. Stand below it, and jump for as long as its height needs.
# `clearance` is the open tiles between it and the floor that has been seen below; 0 if there is none.
name: block
traits: {clearance: 0}
constants: {jump: 4, prize: 1, bricks: 0}   # the button, and what it is worth
location:
  slots: {one: [0, 1.125], two: [0, 2.125], three: [0, 3.125], four: [0, 4.125]}
  offers:
    tap: &strike
      when: clearance == 1
      slots: one
      directions: [&below {do: go, distance: 0.3}, {do: press, buttons: $jump, seconds: 0.05}]
      gives: {prize: $prize, bricks: $bricks}
      tags: hero   # nobody else's head is hard enough
      timeout: 6
    hop: {<<: *strike, when: clearance == 2, slots: two, directions: [*below, {do: press, buttons: $jump, seconds: 0.1}]}
    jump: {<<: *strike, when: clearance == 3, slots: three, directions: [*below, {do: press, buttons: $jump, seconds: 0.15}]}
    leap: {<<: *strike, when: clearance == 4, slots: four, directions: [*below, {do: press, buttons: $jump, seconds: 0.25}]}
