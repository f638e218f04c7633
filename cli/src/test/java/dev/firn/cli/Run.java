package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** One command line, run in this process. */
public record Run(int exitCode, String out, String err) {
    public static Run of(String... words) {
        PrintStream original = System.out;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        System.setOut(new PrintStream(out, true, UTF_8));
        try {
            int exitCode =
                    FirnCommand.commandLine().setErr(new PrintWriter(err, true)).execute(words);
            return new Run(exitCode, out.toString(UTF_8), err.toString());
        } finally {
            System.setOut(original);
        }
    }

    public String output() {
        assertThat(exitCode).as(err).isZero();
        return out;
    }

    /** A failure prints nothing that could be taken for a result. */
    public String failure() {
        assertThat(exitCode).as(out).isNotZero();
        assertThat(out).isEmpty();
        return err;
    }
}
