#include "ui/panels/notice_bar.hpp"

#include "core/recipe/editing.hpp"
#include "core/stages/score.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

NoticeBar::NoticeBar(Session& session) : Banner("notice"), session_(session) {
  connect(&session, &Session::surveyChanged, this, &NoticeBar::refresh);
}

void NoticeBar::refresh() {
  for (const Stage& stage : session_.recipe().stages) {
    const std::vector<Notice> notices = session_.noticesOf(stage.id);
    if (notices.empty()) continue;
    std::vector<Offer> offers;
    for (const Fix& fix : notices.front().fixes) {
      const auto apply = [id = stage.id, fix](Recipe& recipe) {
        return recipe.find(id) != nullptr && applyFix(recipe, id, fix);
      };
      if (Recipe tried = session_.recipe();
          tried.stages.size() < Recipe::kMaxStages && apply(tried))
        offers.push_back({qText(fix.label), [this, apply, label = qText(fix.label)] {
                            session_.document().edit(label, apply);
                          }});
    }
    if (stage.as<stages::Score>())
      offers.push_back({tr("Open Reference…"), [this] { Q_EMIT referenceWanted(); }});
    const auto now = std::pair(session_.album().loaded().source.id(), notices.front().text);
    if (std::exchange(said_, now) != now || !isHidden()) say(qText(now.second), offers);
    return;
  }
  said_ = {};
  hide();
}

}  // namespace limen::ui
