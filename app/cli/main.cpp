#include <CLI/CLI.hpp>

#include <print>

#include "app/cli/commands.hpp"

namespace limen::cli {
namespace {

struct Arguments {
  std::string name;
  std::vector<std::string> settings;
  BatchJob job;
  std::filesystem::path image;
  std::string figure;
  std::string format = "png";
  std::string backend = "auto";
  std::optional<std::string> shard;
  std::optional<std::string> pixelSize;
  std::string stage;
  int page = 1;
  Point pixel;
  std::string language;
  bool json = false;
  ExitStatus status = kAllDone;
};

void addRecipe(CLI::App& command, Arguments& arguments, bool required) {
  command
      .add_option("RECIPE", arguments.name,
                  "A built-in name, a .limen file, or an image that Limen wrote")
      ->required(required);
  command.add_option("--set", arguments.settings, "Change a parameter; may be repeated")
      ->type_name("STAGE.PARAM=VALUE")
      ->allow_extra_args(false);
}

CLI::App* addRun(CLI::App& app, Arguments& arguments) {
  constexpr int kMostThreads = 1024;
  constexpr int kMostRepeats = 1000000;
  BatchJob& job = arguments.job;
  CLI::App* command = app.add_subcommand("run", "Run a recipe on images, and save the results");
  addRecipe(*command, arguments, true);
  command->add_option("INPUT", job.inputs, "Image files, or folders of them")->required();
  command->add_option("-o,--output", job.folder, "The folder for the results")
      ->type_name("DIR")
      ->required();
  command->add_option("--save", job.save, "What to save in place of the recipe's result")
      ->type_name("STAGE,...|all")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--format", arguments.format, "What PNG cannot hold is always saved as TIFF")
      ->check(CLI::IsMember({"png", "tif"}))
      ->capture_default_str();
  command->add_option("--outlines", job.outlines, "Also save the objects' outlines")
      ->type_name("svg,geojson")
      ->delimiter(',')
      ->check(CLI::IsMember({"svg", "geojson"}).description(""))
      ->allow_extra_args(false);
  command
      ->add_option("--reference", job.reference,
                   "Score against this mask or label image, or those in this folder")
      ->type_name("FILE|DIR");
  command
      ->add_option("--pixel-size", arguments.pixelSize,
                   "In place of the files' own: 0.325um, 0.3x0.6um or 300dpi")
      ->type_name("SIZE");
  command->add_flag("-r,--recursive", job.recursive, "Go into sub-folders, and mirror them in DIR");
  command->add_flag("--resume", job.resume, "Do only what is missing or stale");
  command->add_flag("--overwrite", job.overwrite, "Replace the results of a different recipe");
  command->add_option("--shard", arguments.shard, "Do share I of N, from 1; limen merge joins them")
      ->type_name("I/N");
  command->add_option("--backend", arguments.backend, "auto picks what finishes sooner")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  command->add_option("--threads", job.threads, "CPU threads; all cores by default")
      ->check(CLI::Range(1, kMostThreads));
  command->add_option("--repeat", job.repeat, "Compute this many times, and report the median time")
      ->check(CLI::Range(1, kMostRepeats));
  command->add_flag("--json", arguments.json, "Print one line of JSON for each page");
  return command;
}

void addExplain(CLI::App& app, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand("explain", "Say why a pixel is, or is not, an edge or foreground");
  addRecipe(*command, arguments, true);
  command->add_option("FILE", arguments.image, "An image")->required();
  command->add_option("X", arguments.pixel.x, "The column, from 0")->required();
  command->add_option("Y", arguments.pixel.y, "The row, from 0")->required();
  command->add_option("--stage", arguments.stage, "In place of the recipe's first result");
  command->add_option("--page", arguments.page, "Of a stack, from 1")
      ->check(CLI::PositiveNumber.description(""));
  command->add_flag("--json", arguments.json, "Print one line of JSON");
  command->callback([&arguments] {
    explain(recipeWith(arguments.name, arguments.settings), arguments.stage, arguments.image,
            arguments.page, arguments.pixel, arguments.json);
  });
}

BatchJob jobOf(const Arguments& arguments) {
  BatchJob job = arguments.job;
  job.recipe = recipeWith(arguments.name, arguments.settings);
  job.format = arguments.format == "png" ? OutputFormat::Png : OutputFormat::Tiff;
  if (arguments.shard) job.shard = Shard::parse(*arguments.shard);
  if (arguments.pixelSize) job.pixelSize = parsePixelSize(*arguments.pixelSize);
  if (arguments.backend != "auto")
    job.backend = arguments.backend == "cpu" ? BackendChoice::Cpu : BackendChoice::Cuda;
  return job;
}

void addMerge(CLI::App& app, Arguments& arguments) {
  BatchJob& job = arguments.job;
  CLI::App* command =
      app.add_subcommand("merge", "Join the shards of a run into one pair of tables");
  command->add_option("DIR", job.inputs, "The shards' output folders")->required();
  command
      ->add_option("-o,--output", job.folder, "The folder for the tables; the first DIR by default")
      ->type_name("DIR");
  command->callback([&] {
    arguments.status = merge(job.inputs, job.folder.empty() ? job.inputs.front() : job.folder);
  });
}

void addSheet(CLI::App& app, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand("sheet", "Draw every stage and histogram on one labelled figure");
  addRecipe(*command, arguments, true);
  command->add_option("FILE", arguments.image, "An image; of a stack, its first page")->required();
  command->add_option("-o,--output", arguments.figure, "A .png, .pdf or .svg file")
      ->type_name("FIGURE")
      ->required();
  command->callback([&] {
    sheet(recipeWith(arguments.name, arguments.settings), arguments.image, arguments.figure);
  });
}

void addExport(CLI::App& app, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand("export", "Print an OpenCV program that gives the same pixels");
  addRecipe(*command, arguments, true);
  command->add_option("--to", arguments.language, "Its language")
      ->check(CLI::IsMember({"python", "cpp"}))
      ->required();
  command->add_option("--stage", arguments.stage, "In place of the recipe's first result");
  command
      ->add_option("--freeze", arguments.image,
                   "Fix what OpenCV cannot choose at its value for this image")
      ->type_name("IMAGE");
  command->callback([&] {
    exportProgram(recipeWith(arguments.name, arguments.settings), arguments.stage,
                  arguments.language == "python" ? Language::Python : Language::Cpp,
                  arguments.image);
  });
}

void addLookUps(CLI::App& app, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand("info", "Show each file's size, type, pages and pixel size");
  command->add_option("FILE", arguments.job.inputs)->required();
  command->add_flag("--json", arguments.json, "Print one line of JSON for each file");
  command->callback([&] { arguments.status = info(arguments.job.inputs, arguments.json); });

  command = app.add_subcommand("stages", "Print the reference for all stages, or for one");
  command->add_option("TYPE", arguments.name);
  command->callback([&] { stages(arguments.name); });

  command = app.add_subcommand("recipes", "List the built-in recipes, or print one as JSON");
  addRecipe(*command, arguments, false);
  command->callback([&] { recipes(arguments.name, arguments.settings); });

  app.add_subcommand("devices", "List the back ends, and why one cannot be used")
      ->callback(devices);
}

int dispatch(int argc, char** argv) {
  CLI::App app("Exact edges and thresholds, on the CPU or the GPU.", "limen");
  app.set_version_flag("--version", "Limen " LIMEN_VERSION);
  app.require_subcommand(0, 1);
  Arguments arguments;
  addRun(app, arguments)->callback([&] {
    arguments.status = run(jobOf(arguments), arguments.json);
  });
  for (const auto add : {addMerge, addSheet, addExplain, addExport, addLookUps})
    add(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kAllDone : kWrongUsage;
  }
  if (!app.get_subcommands().empty()) return arguments.status;
  std::print(stderr, "{}", app.help());
  return kWrongUsage;
}

}  // namespace
}  // namespace limen::cli

int main(int argc, char** argv) {
  return limen::reportingErrors([&] { return limen::cli::dispatch(argc, argv); });
}
