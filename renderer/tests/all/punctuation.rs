//! What only looks like markup is shown as typed, and what is markup still works.

use crate::{check, check_as_typed};

#[test]
fn names() {
    check_as_typed(&[
        "Edit __init__.py and call __repr__",
        "修改了__init__.py和__main__.py，以及 __init__.py 文件",
        "pkg/__pycache__/a.pyc, obj.__dict__, __FILE__, __init_subclass__()",
        "snake_case_name and self._x or self.y_",
        "app/_layout_/index and /_next/ with class_",
        "Rename _id to id_",
        "Use _private or class_, and _cache_key or key_",
        "Rename _foo to bar_",
        "Fields _a, _b and c_, d_",
        "cp ${name}_${ts}.log ${dir}_${ts}/ where $_.Name -eq $_.Id",
        "int **pp; void* a, char* b",
        "Takes *const T and returns T*",
        "f(*args, **kwargs) and g(*a, **b)",
    ]);
}

#[test]
fn sums() {
    check_as_typed(&[
        "2*3*4 and 2 * 3 * 4",
        "计算2*3*4，2**10 和 3**4",
        "a*b*c, w*h + x*y, rows*cols*4",
        "x**2 + y**2 = (a+b)*(c+d)*2",
        "rows*cols and width*height*depth",
        ">5 items\n>=3.8",
        "SELECT COUNT(*), SUM(*) FROM t",
        "3~5秒，内存10~20MB, ~a~ and ~/b or ~/c",
        "3~~5秒，10~~20MB",
    ]);
}

#[test]
fn patterns() {
    check_as_typed(&[
        "rm src/**/*.o lib/**/*.o",
        "rm *.log *.tmp test*.py foo*.c",
        "**/node_modules and dist/**",
        "rm -rf build/* dist/*, a/**, b/**,",
        "rm *_test.go tmp_* logs/*old* **/*.o **/*.a",
        "foo.*bar.*baz and \"*\" or \"*\"",
        "/* one */ x /* two */",
        "* * * * * /bin/job",
        "* * * JAN MON job",
        "ls *_test* or rm -rf *cache*",
        "* */2 * * 1-5 job",
        "cron */5 * * * * and $.a[*].b[*]",
    ]);
}

#[test]
fn backslashes() {
    check_as_typed(&[
        r"C:\Users\me\.config\_x",
        r"路径 D:\项目\_tmp\*.o，C:\_x",
        r"C:\Program Files\_cache\ and \\server\share\#1",
        r"%APPDATA%\_x .\_y ..\[id] src\.env \\nas",
        r"^\d+\.\d+\*$ and grep '\.rs$' or a\|b\w",
        r"find . \( -name x \) -exec rm {} \; echo \$HOME",
        r#"find . -name \*.log -o -name \*.tmp; grep 'a\|b' or a\|b; printf "a\\nb" \\"#,
        r"expr 2 \* 3, echo a \> b \&\& c \#d, grep '\<it\>', LIKE 'a\_b', it's ls test\*",
        r"sed 's/\(a\)/\1/' and grep '^\[[0-9]\]' or \(\d+\) or \(see the note\)",
        r"find . -name \*foo\* -delete; grep -E \[0-9\] f",
        r"Drop /tmp/a\*b or \[[^\]]+\]",
        "docker run \\\n--rm C:\\dir\\\nnext",
    ]);
    check(r"\*not\* snake\_case \<b\> \[a\](b)", r"*not* snake_case &lt;b&gt; [a](b)");
    check(
        r"\*\*a b\*\* \_\_c\_\_ \`d\` \[ \] **e\***",
        "**a b** __c__ `d` [ ] <strong>e*</strong>",
    );
    check("1\\. one\n\\- two\n\\# three\\\nfour", "1. one<br>- two<br># three<br>four");
    check(r"C:\x and \[a\] \*b\*", r"C:\x and [a] *b*");
    check(r"**C:\dir\** `C:\dir\`", r"<strong>C:\dir\</strong> <code>C:\dir\</code>");
}

#[test]
fn emphasis_still_works() {
    check(
        "*a* _b_ **c** __d e__ ~~f~~",
        "<em>a</em> <em>b</em> <strong>c</strong> <strong>d e</strong> <del>f</del>",
    );
    check("un*believ*able **10**x *3*", "un<em>believ</em>able <strong>10</strong>x <em>3</em>");
    check(
        "**yes**/**no** *a*/*b*",
        "<strong>yes</strong>/<strong>no</strong> <em>a</em>/<em>b</em>",
    );
    check(
        "**src/** **/etc/hosts** **.env**",
        "<strong>src/</strong> <strong>/etc/hosts</strong> <strong>.env</strong>",
    );
    check("**rm src/**/*.o, 2*3, __init__**", "<strong>rm src/**/*.o, 2*3, __init__</strong>");
    check("_not this one_ and _Maybe_", "<em>not this one</em> and <em>Maybe</em>");
    for words in ["from the docs", "this is not private", "very very", "iPhone users only"] {
        check(&format!("_{words}_"), &format!("<em>{words}</em>"));
    }
    check(
        "An int **must** fit, as *char* does",
        "An int <strong>must</strong> fit, as <em>char</em> does",
    );
    check(r"It costs \$5\* in \#12 of \_private", "It costs $5* in #12 of _private");
    check("__Warning__", "<strong>Warning</strong>");
    check("*Done.* *over\ntwo lines.*", "<em>Done.</em> <em>over<br>two lines.</em>");
    check("*--force* */usr/bin* *-v.*", "<em>--force</em> <em>/usr/bin</em> <em>-v.</em>");
}

#[test]
fn emphasis_beside_cjk_punctuation() {
    check("**注意：**请确认", "<strong>注意：</strong>请确认");
    check(
        "这是**“重点”**内容，看**（可选）**部分",
        "这是<strong>“重点”</strong>内容，看<strong>（可选）</strong>部分",
    );
    check(
        "用**`a`**和*「b」*と~~旧：~~新",
        "用<strong><code>a</code></strong>和<em>「b」</em>と<del>旧：</del>新",
    );
    check(
        "**Note:**请 **주의(a)**를 **注意：**API",
        "<strong>Note:</strong>请 <strong>주의(a)</strong>를 <strong>注意：</strong>API",
    );
}

#[test]
fn code_is_never_touched() {
    let code = "<div>\n**注意：**请 __a__ 2*3 C:\\_x \\; `a|b` ~ &amp;\n";
    assert_eq!(askback_renderer::plain(&format!("```\n{code}```")), code.trim_end());
}

#[test]
fn hidden_characters() {
    check("a\u{202E}b", "a<span class='invisible'>⟦U+202E⟧</span>b");
    check("`a\u{FDD1}`", "<code>a<span class='invisible'>⟦U+FDD1⟧</span></code>");
    check("&#x202E; &#xFDD1; &amp;", "&amp;#x202E; &amp;#xFDD1; &amp;");
    check("[a](b&#x202E;)", "<a>a</a> (b<span class='invisible'>⟦U+202E⟧</span>)");
    check("\u{FEFF}# a\r\nb\rc", "<h1>a</h1><p>b<br>c</p>");
    check_as_typed(&["👩\u{200D}💻 שלום مرحبا"]);
}
