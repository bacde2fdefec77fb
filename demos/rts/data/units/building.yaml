# Every other building. The rules do its work, and the game says what that is for the inspector.
name: building
sources: [{name: queue, signals: work}]
