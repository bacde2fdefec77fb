name: soldier
traits: {power: 1, speed: 3}
tactics: obey
behavior: {march: {do: go, requested: true}}
motion: walker
