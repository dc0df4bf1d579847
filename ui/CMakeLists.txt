add_library(limen_ui SHARED
  model/album.cpp
  model/batch_model.cpp
  model/census.cpp
  model/comparison.cpp
  model/document.cpp
  model/parameter_scale.cpp
  model/probe.cpp
  model/qt_images.cpp
  model/recovery.cpp
  model/results.cpp
  model/session.cpp
  model/text.cpp
  model/worker.cpp
  panels/banner.cpp
  panels/contact_sheet.cpp
  panels/count_view.cpp
  panels/display_panel.cpp
  panels/file_dialogs.cpp
  panels/filmstrip.cpp
  panels/histogram_panel.cpp
  panels/histogram_view.cpp
  panels/notice_bar.cpp
  panels/object_model.cpp
  panels/objects_panel.cpp
  panels/pane_bar.cpp
  panels/parameter_row.cpp
  panels/profile_view.cpp
  panels/stage_cards.cpp
  panels/stage_form.cpp
  panels/stage_list.cpp
  panels/stage_palette.cpp
  panels/status_line.cpp
  panels/welcome.cpp
  panels/widgets.cpp
  plots/axes.cpp
  plots/figure_file.cpp
  plots/histogram_plot.cpp
  plots/sheet.cpp
  theme.cpp
  viewer/annotations.cpp
  viewer/interop_surface.cpp
  viewer/layout.cpp
  viewer/pointer.cpp
  viewer/raster_surface.cpp
  viewer/viewer.cpp
  window/exporter.cpp
  window/main_window.cpp
  window/menus.cpp
  window/opener.cpp)
# Qt's headers take longer to parse than the code that uses them, so files are compiled in groups.
set_target_properties(limen_ui PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(limen_ui PUBLIC limen_core Qt6::Widgets PRIVATE Qt6::OpenGLWidgets Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB pictures CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/samples/*.png)
qt_add_resources(limen_ui resources PREFIX / BASE ${resources} FILES ${pictures} ${resources}/style.qss)
