#include "ui/window/teaching_menus.hpp"

#include <QDir>

#include "ui/model/text.hpp"
#include "ui/panels/file_dialogs.hpp"

namespace limen::ui {
namespace {

struct Teaching {
  Q_DECLARE_TR_FUNCTIONS(Teaching)
};

void addLessons(Actions& actions, QMenu& menu, const Parts& parts) {
  int number = 0;
  for (const Lesson& lesson : Guide::builtinLessons()) {
    ++number;
    actions.add(menu, QString("lesson-%1").arg(number), qText(lesson.title),
                Teaching::tr("Ctrl+%1").arg(number), [&] { parts.guide.start(lesson); });
  }
  actions.add(menu, "open-lesson", Teaching::tr("Open &Lesson…"), Teaching::tr("Ctrl+L"), [&] {
    const QStringList paths = askForFiles(parts.viewer.window(), Teaching::tr("Open Lesson"),
                                          {Teaching::tr("Lessons (*.lesson)")});
    if (!paths.isEmpty()) parts.guide.open(paths.front());
  });
  actions.add(
      menu, "end-lesson", Teaching::tr("E&nd Lesson"), Teaching::tr("Ctrl+0"),
      [&] { parts.guide.endLesson(); }, [&] { return parts.guide.inLesson(); });
}

}  // namespace

void addMovingAndMadeSources(Actions& actions, QMenu& menu, const Parts& parts) {
  QMenu* patterns = menu.addMenu(Teaching::tr("Open &Test Pattern"));
  int number = 0;
  for (const std::string_view name : Pattern::kNames) {
    actions.add(*patterns, "pattern-" + qText(name), qText(name),
                Teaching::tr("Ctrl+Alt+%1").arg(++number), [&session = parts.session, name] {
                  session.album().add(Pattern::named(name));
                  session.comparison().select({});
                });
  }
  actions.add(menu, "open-video", Teaching::tr("Open &Video…"), Teaching::tr("Ctrl+M"), [&] {
    const QStringList paths =
        askForFiles(parts.viewer.window(), Teaching::tr("Open Video"),
                    {Teaching::tr("Videos (*.%1)").arg(Live::endings().join(" *.")),
                     Teaching::tr("All files (*)")});
    if (!paths.isEmpty()) parts.live.openFile(paths.front());
  });
  QMenu* cameras = menu.addMenu(Teaching::tr("Open Ca&mera"));
  const QAction* first = actions.add(*cameras, "open-camera", Teaching::tr("Camera 0"),
                                     Teaching::tr("Ctrl+K"), [&] { parts.live.openCamera(0); });
  QObject::connect(cameras, &QMenu::aboutToShow, cameras, [cameras, first, &live = parts.live] {
    while (cameras->actions().back() != first) delete cameras->actions().back();
    for (const QString& device : QDir("/dev").entryList({"video[1-9]*"}, QDir::System)) {
      const int camera = device.mid(5).toInt();
      cameras->addAction(Teaching::tr("Camera %1").arg(camera), &live,
                         [&live, camera] { live.openCamera(camera); });
    }
  });
}

void fillLearnMenu(Actions& actions, QMenu& menu, const Parts& parts) {
  Comparison& comparison = parts.session.comparison();
  for (const auto& [name, text, keys, each] :
       {std::tuple("explain", Teaching::tr("&Explain a Pixel"), Teaching::tr("E"),
                   Inspector::Tab::Explain),
        {"plan", Teaching::tr("How the &GPU Runs It"), Teaching::tr("Shift+G"),
         Inspector::Tab::Gpu}}) {
    const auto isOpen = [&parts, tab = each] { return parts.inspector.tab() == tab; };
    actions.checkedWhile(actions.add(
                             menu, name, text, keys,
                             [=, &parts, tab = each] {
                               parts.inspector.showTab(isOpen() ? Inspector::Tab::Histogram : tab);
                             },
                             actions.hasImage),
                         isOpen);
  }
  for (const auto& [name, text, keys, each] :
       {std::tuple("fates", Teaching::tr("Map of &Fates"), Teaching::tr("M"), Act::Fates),
        {"hysteresis", Teaching::tr("Watch &Hysteresis"), Teaching::tr("W"), Act::Hysteresis},
        {"otsu", Teaching::tr("Watch &Otsu's Sweep"), Teaching::tr("O"), Act::Otsu}})
    actions.add(
        menu, name, text, keys, [&, act = each] { comparison.watch(act); }, actions.hasImage);
  actions.add(
      menu, "play", Teaching::tr("Pl&ay or Pause"), Qt::Key_Space,
      [&] {
        parts.live.onShow() && (parts.live.playing() || comparison.mode() != Mode::Watch)
            ? parts.live.setPlaying(!parts.live.playing())
            : parts.watch.togglePlaying();
      },
      [&] { return parts.live.onShow() || comparison.mode() == Mode::Watch; });
  actions.add(
      menu, "next-frame", Teaching::tr("Next Frame of the &Video"), Teaching::tr("."),
      [&] { parts.live.step(); }, [&] { return parts.live.onShow(); });
  menu.addSeparator();
  addLessons(actions, menu, parts);
  menu.addSeparator();
  actions.checkedWhile(actions.add(
                           menu, "present", Teaching::tr("&Present"), Teaching::tr("F11"),
                           [&] { parts.guide.setPresenting(!parts.guide.presenting()); },
                           [&] { return actions.hasImage() || parts.guide.presenting(); }),
                       [&] { return parts.guide.presenting(); });
  actions.addMenuTool(menu, "learn", Teaching::tr("Learn"));
}

}  // namespace limen::ui
