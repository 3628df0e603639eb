//! One z3 process, which answers many questions.

use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub enum Answer {
    Impossible,
    /// The values of the variables that were asked for.
    Example(Vec<u64>),
    GaveUp,
}

pub struct Solver {
    process: Child,
    replies: BufReader<ChildStdout>,
}

const STRATEGY: &str = "(then (using-params simplify :som true :flat true :hoist_mul false :som_blowup 100) fpa2bv simplify ackermannize_bv \
    simplify bit-blast (cond is-propositional sat smt))";

impl Solver {
    pub fn start() -> Result<Self> {
        let mut command = Command::new("z3");
        command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().context("cannot run z3; install Debian's `z3`")?;
        let replies = BufReader::new(process.stdout.take().context("z3 has no output")?);
        Ok(Self { process, replies })
    }

    fn ask(&mut self, commands: &str) -> Result<String> {
        let input = self.process.stdin.as_mut().context("z3 has no input")?;
        input.write_all(format!("{commands}\n(echo \"done\")\n").as_bytes())?;
        let mut reply = String::new();
        while !reply.ends_with("done\n") {
            ensure!(self.replies.read_line(&mut reply)? > 0, "z3 ended after: {reply}");
        }
        Ok(reply.trim_end_matches("done\n").trim().into())
    }

    /// Looks for values that satisfy a formula. `effort` counts the solver's own steps, so the
    /// answer does not depend on the machine's load.
    pub fn solve(&mut self, formula: &str, variables: &[String], effort: u64) -> Result<Answer> {
        let limited = format!("(set-option :rlimit {effort})(check-sat-using {STRATEGY})");
        let reply = self.ask(&format!("(push){formula}{limited}(set-option :rlimit 0)"))?;
        let answer = match reply.as_str() {
            "unsat" => Answer::Impossible,
            "sat" => {
                Answer::Example(variables.iter().map(|v| self.value(v)).collect::<Result<_>>()?)
            }
            _ if reply == "unknown" || reply.contains("resource limit") => Answer::GaveUp,
            _ if reply.contains("canceled") => Answer::GaveUp,
            _ => bail!("z3 answered: {reply}"),
        };
        self.ask("(pop)")?;
        Ok(answer)
    }

    fn value(&mut self, variable: &str) -> Result<u64> {
        let reply = self.ask(&format!("(eval (bv2nat {variable}) :completion true)"))?;
        reply.parse().with_context(|| format!("z3 gave {variable} as {reply}"))
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
