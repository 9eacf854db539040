//! The linker's options as flags, made from the library's table of them.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use stagelink::link::settings::{Kind, Setting};
use stagelink::link::LinkOptions;

/// The flags that were given.
pub struct Settings(ArgMatches);

impl Settings {
    pub fn apply(&self, options: &mut LinkOptions) -> stagelink::Result<()> {
        for setting in settings() {
            for text in self.0.get_many::<String>(setting.name).into_iter().flatten() {
                setting.apply(options, text)?;
            }
        }
        Ok(())
    }
}

/// The command always reports, and its own `--spec` reads a value by the constant's type.
fn settings() -> impl Iterator<Item = &'static Setting<LinkOptions>> {
    LinkOptions::SETTINGS.iter().filter(|setting| !["report", "spec"].contains(&setting.name))
}

fn flag(setting: &'static Setting<LinkOptions>) -> Arg {
    // Trying each value at once makes a bad one an error of the command line.
    let check = |text: &str| setting.apply(&mut LinkOptions::default(), text).map(|()| text.to_owned());
    let name = setting.name.replace('_', "-");
    let flag = Arg::new(setting.name).long(&name).help(setting.help).action(ArgAction::Set).value_parser(check);
    let defaults = &mut LinkOptions::default();
    match setting.kind {
        Kind::Switch(field) if *field(defaults) => {
            flag.long(format!("no-{name}")).num_args(0).default_missing_value("false")
        }
        Kind::Switch(_) => flag.num_args(0).default_missing_value("true"),
        Kind::Number(field) => flag.value_name("N").help(format!("{} [default: {}]", setting.help, field(defaults))),
        Kind::Value(form, _) => flag.value_name(form),
        Kind::List(form, _) => flag.value_name(form).action(ArgAction::Append).value_delimiter(','),
    }
}

impl Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(settings().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}
