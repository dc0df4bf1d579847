#include "ui/window/opener.hpp"

#include <QFileInfo>
#include <QMessageBox>
#include <QSettings>
#include <QUrl>

#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/files/recipe_file.hpp"
#include "core/recipe/editing.hpp"
#include "ui/live/live.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/file_dialogs.hpp"

namespace limen::ui {
namespace {

constexpr const char* kRecentFiles = "recentFiles";

QStringList localFilesIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

QStringList imageFilters() {
  QStringList patterns;
  for (const std::string_view extension : imageExtensions()) patterns << '*' + qText(extension);
  return {Opener::tr("Images (%1)").arg(patterns.join(' ')), Opener::tr("All files (*)")};
}

bool isRecipeFile(const QString& path) { return path.endsWith(".limen", Qt::CaseInsensitive); }

}  // namespace

Opener::Opener(Session& session, Banner& offers, QWidget* window)
    : QObject(window), session_(session), offers_(offers), window_(window) {
  connect(&session.album(), &Album::opened, this, &Opener::remember);
  connect(&session.album(), &Album::recipeFound, this, [this](const QString& path) {
    offers_.say(tr("%1 carries the recipe that made it.").arg(QFileInfo(path).fileName()),
                {{tr("Restore Recipe"), [this, path] { openRecipe(path); }}});
  });
}

void Opener::open(const QStringList& paths) {
  QStringList images;
  for (const QString& path : paths) {
    const QString ending = QFileInfo(path).isDir() ? QString() : QFileInfo(path).suffix().toLower();
    if (ending == "lesson") {
      Q_EMIT lessonChosen(path);
    } else if (Live::endings().contains(ending)) {
      Q_EMIT videoChosen(path);
    } else {
      isRecipeFile(path) ? openRecipe(path) : images.append(path);
    }
  }
  if (!images.isEmpty()) session_.album().add(images);
}

bool Opener::canTake(const QMimeData& data) {
  return data.hasImage() || !localFilesIn(data).isEmpty();
}

void Opener::take(const QMimeData& data) {
  // A file has the depth and calibration that its preview lacks.
  if (const QStringList files = localFilesIn(data); !files.isEmpty()) return open(files);
  const auto pixels = data.imageData().value<QImage>();
  if (!pixels.isNull()) return session_.album().add(pixels, tr("Pasted image"));
  Q_EMIT session_.failed(
      tr("That is neither an image nor a file. Copy one of those and try again."));
}

void Opener::openSample(const QString& resource) {
  session_.album().add(QImage(resource), QFileInfo(resource).fileName());
}

void Opener::browseImages() { open(askForFiles(window_, tr("Open Images"), imageFilters())); }

void Opener::browseReference() {
  const QStringList paths =
      askForFiles(window_, tr("Open Reference Mask or Labels"), imageFilters());
  if (paths.isEmpty()) return;
  std::string score;
  session_.document().edit(tr("Add Score"), [&](Recipe& recipe) { score = ensureScore(recipe); });
  if (score.empty()) return;
  session_.comparison().select({score});
  session_.album().setReference(paths.front());
}

void Opener::browseRecipes() {
  const QStringList paths =
      askForFiles(window_, tr("Open Recipe"),
                  {tr("Recipes (*.limen)"), tr("Images that Limen wrote (*.png *.tif *.tiff)")});
  if (!paths.isEmpty()) openRecipe(paths.front());
}

void Opener::useRecipe(const Recipe& recipe, const QString& path) {
  Document& document = session_.document();
  const bool hadChanges = !document.history().isClean();
  document.replace(recipe, path);
  if (!hadChanges) return;
  offers_.say(tr("The recipe before this one had unsaved changes."),
              {{tr("Go Back to It"), [&history = document.history(), &document,
                                      before = document.history().index() - 1] {
                  if (&history != &document.history()) document.bringBack();
                  if (&history == &document.history()) history.setIndex(before);
                }}});
}

void Opener::openRecipe(const QString& path) {
  try {
    // A recipe from an image has no file of its own: saving must not write over the image.
    useRecipe(readRecipe(pathOf(path)), isRecipeFile(path) ? path : QString());
    remember(QFileInfo(path).absoluteFilePath());
  } catch (const UsageError& error) {
    Q_EMIT session_.failed(sentence(error.what()));
  }
}

QStringList Opener::recent() { return QSettings().value(kRecentFiles).toStringList(); }

void Opener::remember(const QString& path) {
  constexpr int kMostRecent = 10;
  QStringList paths = recent();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue(kRecentFiles, paths.mid(0, kMostRecent));
}

bool Opener::saveRecipe(bool askForName) {
  Document& document = session_.document();
  QString path = document.path();
  if (askForName || path.isEmpty())
    path = askWhereToSave(window_, tr("Save Recipe"),
                          path.isEmpty() ? tr("recipe") : QFileInfo(path).completeBaseName(),
                          {"limen"});
  if (path.isEmpty()) return false;
  try {
    if (!isRecipeFile(path))
      throw FileError(tr("A recipe's name must end in .limen").toStdString());
    document.save(path);
  } catch (const FileError& error) {
    Q_EMIT session_.failed(sentence(error.what()));
    return false;
  }
  remember(path);
  Q_EMIT session_.told(tr("Saved %1").arg(path));
  return true;
}

bool Opener::mayClose() {
  if (!session_.document().modified()) return true;
  const auto answer = QMessageBox::question(
      window_, tr("Limen Studio"), tr("Save the changes to the recipe?"),
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveRecipe(false));
}

}  // namespace limen::ui
