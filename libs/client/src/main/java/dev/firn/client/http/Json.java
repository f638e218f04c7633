package dev.firn.client.http;

import java.net.ProtocolException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed JSON value. The client has its own small parser, so that it brings no third-party library into an
 * application.
 *
 * @param text a string's contents, or another scalar as it was written, so that no digit is rounded away
 * @param members an object's members by name, or an array's by index
 */
public record Json(String text, Map<String, Json> members) {
    private static final int MAX_DEPTH = 16;
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u\\p{XDigit}{4}|[\"\\\\/bfnrt])");
    private static final Pattern TOKEN = Pattern.compile("\\G[ \t\r\n]*+([\\[\\]{}:,]|\\z|true|false|null"
            + "|\"(?:[^\"\\\\\\x00-\\x1f]++|" + ESCAPE + ")*+\""
            + "|-?(?:0|[1-9][0-9]*+)(?:\\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)");

    public static Json parse(String document) throws ProtocolException {
        Matcher tokens = TOKEN.matcher(document);
        Json value = value(next(tokens), tokens, 1);
        require(next(tokens).isEmpty());
        return value;
    }

    public Json member(String name) throws ProtocolException {
        Json member = members.get(name);
        if (member == null) {
            throw new ProtocolException("it lacks the field " + name);
        }
        return member;
    }

    /** Returns the text of each of an object's members. */
    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        members.forEach((name, member) -> texts.put(name, member.text));
        return texts;
    }

    /** Writes an object of strings, in ASCII. */
    public static String write(Map<String, String> texts) {
        StringJoiner object = new StringJoiner(",", "{", "}");
        texts.forEach((name, text) -> object.add(quote(name) + ":" + quote(text)));
        return object.toString();
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next > '~' || next == '"' || next == '\\') {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                quoted.append(next);
            }
        }
        return quoted.append('"').toString();
    }

    private static Json value(String first, Matcher tokens, int depth) throws ProtocolException {
        if (!first.equals("{") && !first.equals("[")) {
            require(!first.isEmpty() && !"]}:,".contains(first));
            return new Json(first.startsWith("\"") ? unquote(first) : first, Map.of());
        }
        if (depth > MAX_DEPTH) {
            throw new ProtocolException("its JSON nests over " + MAX_DEPTH + " deep");
        }
        boolean named = first.equals("{");
        Map<String, Json> members = new LinkedHashMap<>();
        for (String token = next(tokens); !token.equals(named ? "}" : "]"); token = next(tokens)) {
            if (!members.isEmpty()) {
                require(token.equals(","));
                token = next(tokens);
            }
            require(!named || (token.startsWith("\"") && next(tokens).equals(":")));
            String name = named ? unquote(token) : Integer.toString(members.size());
            require(members.put(name, value(named ? next(tokens) : token, tokens, depth + 1)) == null);
        }
        return new Json("", members);
    }

    /** Returns the next token, or an empty string at the end of the document. */
    private static String next(Matcher tokens) throws ProtocolException {
        require(tokens.find());
        return tokens.group(1);
    }

    private static String unquote(String token) {
        return ESCAPE.matcher(token.substring(1, token.length() - 1)).replaceAll(Json::unescape);
    }

    private static String unescape(MatchResult match) {
        String escape = match.group();
        return Matcher.quoteReplacement(
                switch (escape.charAt(1)) {
                    case 'u' -> Character.toString(Integer.parseInt(escape.substring(2), 16));
                    case '/' -> "/";
                    default -> escape.translateEscapes();
                });
    }

    private static void require(boolean wellFormed) throws ProtocolException {
        if (!wellFormed) {
            throw new ProtocolException("it is not JSON");
        }
    }
}
