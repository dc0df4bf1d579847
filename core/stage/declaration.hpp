#pragma once

#include <functional>
#include <type_traits>

#include "core/stage/stage_type.hpp"

// A stage is one struct, whose members are its parameters with their defaults. It has
//   static void declare(Declaration<Stage>&)
//   void run(StageRun&) const
// and may have
//   std::string conflict(std::string_view id) const
//   void follow(std::string_view changedKey)

namespace limen {

template <class Stage>
class Declaration {
 public:
  static const Declaration& get() {
    static const Declaration kDeclaration;
    return kDeclaration;
  }

  void is(StageType type) { type_ = std::move(type); }

  /// The member is a number, an enum whose values are the choices, or a Setting that may be auto.
  template <class Member>
  void parameter(Member Stage::* member, Parameter described) {
    const Access access{[member](const Stage& stage) -> Setting {
                          if constexpr (std::is_same_v<Member, Setting>) {
                            return stage.*member;
                          } else {
                            return static_cast<double>(stage.*member);
                          }
                        },
                        [member](Stage& stage, Setting setting) {
                          if constexpr (std::is_same_v<Member, Setting>) {
                            stage.*member = setting;
                          } else {
                            stage.*member = static_cast<Member>(setting.value());
                          }
                        }};
    described.whole = described.odd || std::is_integral_v<Member>;
    described.allowsAuto = std::is_same_v<Member, Setting>;
    described.initial = access.read(Stage{});
    type_.parameters.push_back(std::move(described));
    members_.push_back(access);
  }

  const StageType& type() const { return type_; }

  Stage bind(std::span<const Setting> settings) const {
    Stage stage;
    for (std::size_t i = 0; i < members_.size(); ++i) members_[i].write(stage, settings[i]);
    return stage;
  }

 private:
  struct Access {
    std::function<Setting(const Stage&)> read;
    std::function<void(Stage&, Setting)> write;
  };

  Declaration() {
    Stage::declare(*this);
    type_.run = [](std::span<const Setting> settings, StageRun& run) {
      get().bind(settings).run(run);
    };
    if constexpr (requires { &Stage::conflict; }) {
      type_.conflict = [](std::span<const Setting> settings, std::string_view id) {
        return get().bind(settings).conflict(id);
      };
    }
    if constexpr (requires { &Stage::follow; }) {
      type_.follow = [](std::span<Setting> settings, std::string_view key) {
        Stage stage = get().bind(settings);
        stage.follow(key);
        for (std::size_t i = 0; i < settings.size(); ++i)
          settings[i] = get().members_[i].read(stage);
      };
    }
  }

  StageType type_;
  std::vector<Access> members_;
};

template <class Stage>
const StageType* typeOf() {
  return &Declaration<Stage>::get().type();
}

}  // namespace limen
