#pragma once

#include <QListView>

#include "ui/model/album.hpp"

namespace limen::ui {

/// The album as a row of thumbnails. It shows once there is more than one page.
class Filmstrip : public QListView {
  Q_OBJECT

 public:
  explicit Filmstrip(Album& album);
};

}  // namespace limen::ui
