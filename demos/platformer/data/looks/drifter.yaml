# Shots and prizes. Each mind names its own sheet.
document: animation
channels:
  body: [idle]
