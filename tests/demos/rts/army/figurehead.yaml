# A general who builds nothing and gives no orders, so that the army acts alone.
name: figurehead
traits: {command_rate: 180, reaction: 0.2, attention: 1, insight: 1, aggression: 0.5, guile: 0, caution: 0.5}
strategy:
  interval: 1
  facts: {effort.attack: 0.3, town.muster: [0, 0]}
