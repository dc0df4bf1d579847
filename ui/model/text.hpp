#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

#include "core/files/position.hpp"
#include "core/recipe/recipe.hpp"

// How the core's names and numbers read in the studio.

namespace limen::ui {

QString qText(std::string_view text);
QString qPath(const std::filesystem::path& path);
std::filesystem::path pathOf(const QString& path);

/// A message from the core, as a sentence.
QString sentence(std::string_view message);
/// For tool tips, which would otherwise take a user's text for HTML.
QString asToolTip(const QString& plain);

// Numbers have a decimal point in every locale, as in recipes and in the core's explanations.

/// Whole numbers in full, and others to about this many digits.
QString numberText(double value, int digits = 4);
/// With spaces between its thousands, which no reader takes for a decimal sign.
QString groupedText(double value, int decimals = 0);
QString durationText(double milliseconds);

/// "Blur", "Blur 2" or "Gradient: direction".
QString titleOf(const Recipe& recipe, const Port& port);

/// "cells.tif, DAPI, z 3", or "scan.tif, page 2". Pages count from 1.
QString nameOfPage(const QString& path, int page, int pages, const Position& position);
QString figureText(double value, std::string_view word);
QString figureText(const Figure& figure);
/// "512 × 512 gray, 8-bit".
QString summaryOf(const ImageView& image);
/// A stage's settings in a few words, with the numbers that it chose in place of "auto".
QString summaryOf(const Stage& stage, const std::vector<Figure>& figures);

}  // namespace limen::ui
