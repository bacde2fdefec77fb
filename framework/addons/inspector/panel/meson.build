inspector_sources += files(
  'choose.c',
  'frame.c',
  'inspector.c',
  'page_agents.c',
  'page_mind.c',
  'page_why.c',
  'rows.c',
  'scene.c',
  'scene_choices.c',
  'ui.c',
  'ui_text.c',
  'ui_widgets.c',
)
