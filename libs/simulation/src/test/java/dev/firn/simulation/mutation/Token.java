package dev.firn.simulation.mutation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * A word or a symbol of Java source, and where it stands.
 *
 * @param isMethod whether it names a method, which can be renamed apart from a variable of the same name
 */
record Token(String text, boolean isMethod, int start, int end) {
    private static final Pattern COMMENT_OR_TOKEN =
            Pattern.compile("//.*|/\\*[\\s\\S]*?\\*/|(\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])'|\\w+|::|\\S)");

    /** Leaves out comments and white space. */
    static List<Token> parse(String source) {
        List<MatchResult> words = COMMENT_OR_TOKEN
                .matcher(source)
                .results()
                .filter(it -> it.group(1) != null)
                .toList();
        List<Token> tokens = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            MatchResult word = words.get(i);
            boolean called = (i + 1 < words.size() && words.get(i + 1).group().equals("("))
                    || (i > 0 && words.get(i - 1).group().equals("::"));
            tokens.add(new Token(
                    word.group(), called && Character.isLowerCase(word.group().charAt(0)), word.start(), word.end()));
        }
        return tokens;
    }

    /** Rewrites each token of the source. */
    static String replaceEach(String source, Function<Token, String> replacement) {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Token token : parse(source)) {
            result.append(source, done, token.start).append(replacement.apply(token));
            done = token.end;
        }
        return result.append(source, done, source.length()).toString();
    }

    boolean isName() {
        return SourceVersion.isName(text);
    }

    /** Equal for tokens that a rename changes together. */
    String symbol() {
        return isMethod ? text + "()" : text;
    }

    /** Equal for tokens that differ at most by a rename. */
    String shape() {
        return isName() ? "name" : text;
    }
}
