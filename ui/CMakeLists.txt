add_library(limen_ui SHARED
  live/feed.cpp
  live/live.cpp
  live/video.cpp
  model/album.cpp
  model/batch_model.cpp
  model/census.cpp
  model/comparison.cpp
  model/document.cpp
  model/film.cpp
  model/parameter_scale.cpp
  model/probe.cpp
  model/qt_images.cpp
  model/recovery.cpp
  model/results.cpp
  model/session.cpp
  model/text.cpp
  model/worker.cpp
  panels/banner.cpp
  panels/caption_bar.cpp
  panels/contact_sheet.cpp
  panels/count_view.cpp
  panels/display_panel.cpp
  panels/explain_panel.cpp
  panels/file_dialogs.cpp
  panels/filmstrip.cpp
  panels/histogram_panel.cpp
  panels/histogram_view.cpp
  panels/inspector.cpp
  panels/live_bar.cpp
  panels/notice_bar.cpp
  panels/object_model.cpp
  panels/objects_panel.cpp
  panels/pane_bar.cpp
  panels/parameter_row.cpp
  panels/pattern_controls.cpp
  panels/plan_panel.cpp
  panels/profile_view.cpp
  panels/stage_cards.cpp
  panels/stage_form.cpp
  panels/stage_list.cpp
  panels/stage_palette.cpp
  panels/status_line.cpp
  panels/watch_panel.cpp
  panels/welcome.cpp
  panels/widgets.cpp
  plots/animation.cpp
  plots/axes.cpp
  plots/count_plot.cpp
  plots/exhibits.cpp
  plots/figure_file.cpp
  plots/film_plot.cpp
  plots/histogram_plot.cpp
  plots/sheet.cpp
  theme.cpp
  viewer/annotations.cpp
  viewer/interop_surface.cpp
  viewer/layout.cpp
  viewer/pointer.cpp
  viewer/raster_surface.cpp
  viewer/viewer.cpp
  window/actions.cpp
  window/exporter.cpp
  window/guide.cpp
  window/main_window.cpp
  window/menus.cpp
  window/opener.cpp
  window/teaching_menus.cpp)
# Qt's headers take longer to parse than the code that uses them, so files are compiled in groups.
set_target_properties(limen_ui PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
# The linters read those groups, and moc's output is not ours to tidy.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/limen_ui_autogen/mocs_compilation.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(limen_ui PUBLIC limen_core Qt6::Widgets PRIVATE Qt6::OpenGLWidgets Qt6::Svg ${CMAKE_DL_LIBS})

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/lessons/*.lesson ${resources}/samples/*.png)
qt_add_resources(limen_ui resources PREFIX / BASE ${resources} FILES ${files} ${resources}/style.qss)

add_library(limen_video MODULE live/opencv_video.cpp)
target_link_libraries(limen_video PRIVATE limen_core OpenCV::core OpenCV::imgproc OpenCV::videoio)
add_dependencies(limen_ui limen_video)
