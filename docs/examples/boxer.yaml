# A boxer who throws more of whatever lands. The game says how the last punch did.
name: boxer
traits: {landed: 0, tutorial: 0}
tactics:
  adaptive:
    publish: punch
    trial: 0.5
    reward: landed
    frozen: tutorial
    most: 0.7
    options:
      jab: {weight: 2}
      hook: {weight: 1}
      uppercut: {weight: 1}
