name: layered
traits: {command_rate: 180, reaction: 0.2, attention: 1, aggression: 0.5, guile: 0.5, caution: 0.5}
strategy:
  interval: 0.5
  facts: {effort.economy: 0.5, effort.defence: 0.2, effort.attack: 0.3, effort.research: 0}
difficulty:
  easy: {traits: {command_rate: 30, reaction: 2, attention: 0.3}}
  normal: {traits: {command_rate: 80, reaction: 0.8, attention: 0.6}}
