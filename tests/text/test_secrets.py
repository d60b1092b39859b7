"""In the examples, «marks» a value that must be masked. Everything else must stay as it is."""

import base64
import hashlib
import json
import re
import textwrap

import pytest

from ctxgit.text.secrets import MASK, mask_lines, mask_text


def noise(length, seed=""):
    """Random-looking letters and digits. Keys are built at run time so that no scanner finds one here."""
    return re.sub(r"\W", "", base64.b64encode(hashlib.shake_128(seed.encode()).digest(2 * length)).decode())[
        :length
    ]


def pem(kind):
    return f"-----BEGIN {kind}-----", f"-----END {kind}-----"


BEGIN, END = pem("RSA PRIVATE" + " KEY")
ROWS = [noise(64, "a"), noise(64, "b"), "Qw=="]


def check(path, marked):
    """Also checks that every range agrees with the whole, and that masking twice changes nothing."""
    marked = textwrap.dedent(marked)
    lines = re.sub("[«»]", "", marked).split("\n")
    expected = re.sub("«.*?»", MASK, marked).split("\n")
    assert mask_lines(path, lines, 0, len(lines)) == expected
    for start in range(len(lines)):
        for end in range(start, len(lines) + 1):
            assert mask_lines(path, lines, start, end) == expected[start:end]
    assert mask_lines(path, expected, 0, len(lines)) == expected


def examples(table):
    rows = [row.strip().split(None, 1) for row in table.strip().splitlines()]
    return pytest.mark.parametrize(("path", "marked"), rows)


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("AKIA", noise(16).upper()),
        ("ghp_", noise(36)),
        ("github_pat_", noise(22) + "_" + noise(59)),
        ("glpat-", noise(20)),
        ("xoxb-", "1234567890-1234567890-" + noise(24)),
        ("sk_live_", noise(24)),
        ("AIza", noise(35)),
        ("sk-", noise(48)),
        ("sk-proj-", noise(80)),
        ("sk-ant-", "api03-" + noise(90)),
        ("LTAI", noise(20)),
        ("AKID", noise(32)),
        ("npm_", noise(36)),
        ("pypi-", "AgE" + noise(80)),
        ("SG.", noise(22) + "." + noise(43)),
        ("eyJ", noise(17) + ".eyJ" + noise(40) + "." + noise(43)),
    ],
)
def test_known_formats_need_no_name(prefix, rest):
    check("a.py", f'connect("«{prefix}{rest}»", retries=3)')
    check("", f"it fails with «{prefix}{rest}». Why?")
    check("a.md", f"+«{prefix}{rest}»")


@examples(r"""
    a.py    password = "«hunter2»"  # for the demo
    a.py    DB_PASSWORD: str = '«hunter»'
    a.py    connect(user="bob", passwd="«it's»", api_key=b"«abc\"def»")
    a.py    config["client_secret"] = "«!Qaz2wsx»"
    a.py    SECRET_KEY = os.getenv("SECRET_KEY", "«dev-secret»")
    a.py    passphrase = "«correct horse battery staple»"
    a.py    password = SecretStr("«lètmein»")
    a.py    if password == "«letmein»":
    a.py    token = "«9f8e7d6c5b4a39281706f5e4»"
    a.py    TOKEN = "«tok_live_abcdef123456»"
    a.py    MAPS_KEY = "«q7Zr2Lm9Xc4Vb8Nk1Hd5»"
    a.py    # the old password: «hunter2»
    a.py    # it's set with password='«hunter»'
    a.py    dsn = "host=db user=bob password=«hunter» dbname=shop"
    a.py    url = "postgres://bob:«p@ss»@db:5432/shop"
    a.py    headers = {"Authorization": "Basic «Ym9iOmh1bnRlcg==»"}
    a.py    get("https://example.com/?user=bob&access_token=«abcdef»&page=2")
    a.py    İ = dict(password="«hunter2»")
    a.py    密码 = "«abc123»"
    a.ts    const apiKey: string = `«abcdef»`;
    a.ts    const secret = process.env.JWT_SECRET || '«shhhh»';
    a.ts    login({ user: 'bob', password: '«hunter2»' })
    a.js    auth: { user: 'bob', pass: '«hunter2»' }
    a.go    var password string = "«hunter2»"
    a.go    jwtSecret := []byte("«hunter2»")
    a.go    sql.Open("mysql", "bob:«hunter2»@tcp(db:3306)/shop")
    A.java  private static final String ACCESS_KEY_SECRET = "«abcdef»";
    A.java  source.setPassword("«root»");
    A.java  User.builder().username("bob").password("«root»").build();
    A.java  properties.put("password", "«root»");
    A.java  @Value("${jwt.secret:«changeit»}")
    A.java  int password = «123456»;
    a.cs    var db = "Server=db;UID=sa;PWD=«Hunter»;Encrypt=true";
    a.c     #define WIFI_PASSWORD "«hunter2»"
    a.rs    const API_KEY: &str = "«abcdef»";
    a.php   'password' => '«hunter2»',
    a.sql   CREATE USER bob IDENTIFIED BY '«hunter2»';
    a.sql   ALTER ROLE bob PASSWORD '«hunter2»';
""")
def test_values_in_code(path, marked):
    check(path, marked)


@examples(r"""
    application.yml  password: «root»
    application.yml  password: «password»
    application.yml  secret: «shop-admin-secret» #JWT加解密使用的密钥
    application.yml  accessKeySecret: "«test»"
    application.yml  password: ${DB_PASS:«hunter2»}
    application.yml  url: jdbc:mysql://db/shop?user=bob&password=«root»&useSSL=false
    application.yml  redis: {host: db, password: «hunter2»}
    compose.yaml     - MYSQL_ROOT_PASSWORD=«root»
    compose.yaml     - "REDIS_URL=redis://:«hunter2»@cache:6379"
    a.properties     spring.datasource.password=«p#ss;w0rd&»
    .env.local       export GITHUB_TOKEN=«abcdef»
    .env             DB_PASS='«two words»'
    .npmrc           //registry.example.com/:_authToken=«abcdef»
    a.ini            aws_secret_access_key = «/abcDEF+ghi»
    redis.conf       requirepass «hunter»
    a.toml           api-key = "«abcdef»"
    a.json           {"user": "bob", "password": "«hunter2»", "port": 5432}
    a.json           {"body": "{\"password\": \"«hunter2»\"}"}
    a.json           {"name": "DB_PASSWORD", "value": "«hunter2»"}
    pom.xml          <password>«hunter»</password>
    a.xml            <property name="password" value="«root»"/>
    a.xml            <Resource username="bob" password="«root»"/>
    Dockerfile       ENV DB_PASSWORD «hunter»
    Dockerfile       ENV A=1 DB_PASSWORD=«hunter» B=2
    a.sh             PGPASSWORD=«hunter» psql -h db
    a.sh             PASSWORD="${PASSWORD:-«hunter»}"
    a.sh             deploy --password «hunter» --verbose
    a.sh             mysql -uroot -p«hunter» shop
    a.sh             curl -u bob:«hunter» -H "Authorization: Bearer «abc.def-1»" localhost
    README.md        password: «hunter»
    README.md        Log in as admin (password: «hunter2»).
    README.md        - 账号：admin，密码：«shop123»，请及时修改
""")
def test_values_in_settings_and_docs(path, marked):
    check(path, marked)


@examples(r"""
    password_reset.ts  export function resetPassword(token: string, password: string): Promise<void> {
    a.ts    const type = hidden ? "password" : "text";
    a.ts    const shown = visible ? password : "hidden";
    a.ts    fetch(url, { credentials: 'same-origin', headers: { Authorization: `Bearer ${token}` } })
    a.ts    const RESET_PASSWORD = 'auth/reset';
    a.ts    errors = { password: 'Password is required', apiKey: 'is not valid' };
    a.ts    { token: 'entity.name.tag', className: 'sk-fading-circle-container-wide' }
    a.js    a&&(b.password=c);password=d;x?token=e:f
    a.py    password = request.form["password"]
    a.py    login(username=username, password=password2)
    a.py    token = "("
    a.py    if token == "END_OF_STATEMENT":
    a.py    PASSWORD_FIELD = "password"
    a.py    API_KEY = "X-Api-Key"
    a.py    PASSWORD = "spring.datasource.password"
    a.py    fields = ("username", "password", "email")
    a.py    password = getpass("Password: ")
    a.py    secret = get_secret("billing")
    a.py    password = ""
    a.py    password = f"{prefix}-x"
    a.py    url = f"postgres://{user}:{password}@{host}/shop"
    a.py    url = "http://localhost:8000/users/@me"
    a.py    print('password: ' + hint + '!')
    a.py    private_key = "~/.ssh/id_rsa"
    a.py    cache_key = "9f8e7d6c5b4a39281706f5e4"
    a.py    digest = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    a.py    credentials = "%s:%s" % (user, password)
    a.py    print(f"password={password!r}")
    a.py    colours = {"pass": "green", "fail": "red"}
    a.py    # Returns the library identified by 'name'.
    A.java  new ApiKey("Authorization", "Authorization", "header");
    a.py    MIN_PASSWORD_LENGTH = 12
    A.java  sb.append(", password=").append(password).append("]");
    A.java  String password = "密码不能为空";
    A.java  String password = "密码至少8位";
    A.java  @Value("${jwt.secret}")
    a.go    Password string `json:"password" binding:"required"`
    a.yml   password: ${DB_PASSWORD}
    a.yml   password: !Ref DatabasePassword
    a.yml   password: *shared_password
    a.yml   token: ${{ secrets.DEPLOY_TOKEN }}
    a.yml   tokenHeader: Authorization
    a.yml   id-token: write
    a.yml   persist-credentials: false
    a.yml   registry-auth-token: 3.3.2
    a.sh    docker run -v $PWD:/app -e PASSWORD=$PASSWORD -e TOKEN="$(cat token)" shop
    a.sh    : "${PASSWORD:?must be set}"
    a.xml   <if test="password != null">password = #{password,jdbcType=VARCHAR},</if>
    package.json     "generate-password": "^1.7.1",
    locales/de.json  "password": "Passwort",
    README.md  password: string
    README.md  password = form.cleaned_data["password"]
    README.md  :param password: the user's password
    README.md  API_KEY=<your key>
    README.md  API_KEY=your-key-here
    README.md  Basic authentication and Bearer tokens go in the Authorization header.
""")
def test_ordinary_text_stays_whole(path, marked):
    check(path, marked)


@examples(r"""
    a.py    password = os.getenv("DB_PW", "«hunter2»")
    a.py    password: str = os.environ.get("DB_PW", default="«hunter2»").strip()
    a.py    password = getattr(settings, "DB_PW", "«hunter2»")
    a.py    password = args.pw or "«hunter2»"
    a.py    password = (args.pw or "«hunter2»").encode("utf-8")
    a.py    password = "«hunter2»" if mode == "prod" else "«hunter3»"
    a.py    connect(password=pw or b"«hunter2»", host=host or "localhost")
    a.py    user, password = "bob", "«hunter2»"
    a.py    self.password, self.user = ("«hunter2»", "bob")
    a.py    def login(user, password="«hunter2»", host="localhost"):
    a.py    API_KEYS = ["«hunter2»", "«hunter3»"]
    a.py    API_KEYS = "«hunter2»", "«hunter3»"
    a.py    token = os.getenv("CI_JOB", "«9f8e7d6c5b4a39281706f5e4»")
    a.ts    const password = process.env.DB_PW || '«hunter2»'
    a.ts    const cfg = { jwtSecret: config.get('jwt') || '«hunter2»', host: 'localhost' }
    a.ts    const apiKey = isProd ? '«hunter2»' : '«hunter3»'
    a.ts    const apiKey = mode === 'prod' ? '«hunter2»' : mode === 'test' ? '«hunter3»' : other
    a.ts    const password = options?.pw ?? String("«hunter2»");
    a.ts    const apiKeys: string[] = ['«hunter2»'] as const
    a.go    user, password := "bob", "«hunter2»"
    a.go    password, err := getEnv("DB_PW", "«hunter2»")
    a.go    var apiKeys = []string{"«hunter2»", "«hunter3»"}
    a.go    secret := []byte(cmp.Or(os.Getenv("JWT"), "«hunter2»"))
    A.java  String password = System.getProperty("db.pw", "«hunter2»");
    A.java  String password = Optional.ofNullable(System.getenv("DB_PW")).orElse("«hunter2»");
    A.java  char[] password = pw != null ? pw : "«hunter2»".toCharArray();
    A.java  List<String> apiKeys = List.of("«hunter2»", "«hunter3»");
    A.java  source.setPassword(pw == null ? "«hunter2»" : pw);
    A.java  String password = "prod".equals(mode) ? "«hunter2»" : "«hunter3»";
    a.py    user, password="«hunter2»", host="localhost",
    a.js    let user, password = "«hunter2»", host;
    a.js    const [user, password] = ["bob", "«hunter2»"];
    a.kt    val password = System.getenv("DB_PW") ?: "«hunter2»"
    a.kt    val password = if (mode == "prod") "«hunter2»" else "«hunter3»"
    a.rs    let password = env::var("DB_PW").unwrap_or_else(|_| "«hunter2»".to_string());
    a.php   'password' => env('DB_PW', '«hunter2»'),
    a.json  {"apiKeys": ["«hunter2»"], "hosts": ["localhost"]}
    a.md    password = args.pw or "«hunter2»"
""")
def test_fallbacks_branches_and_elements(path, marked):
    check(path, marked)


@examples(r"""
    a.py    password = os.getenv("DB_PW") or getpass("Enter it: ")
    a.py    password = parser.get("database", "admin_password")
    a.py    password = getattr(settings, "DB_PW")
    a.py    password = raw.decode("utf-8").split("sep")[1]
    a.py    password = str(raw, "latin-1")
    a.py    password = first if mode in ("prod", "stage") else second
    a.py    user, password = "bob", read()
    a.py    secrets = [row["value"] for row in rows]
    a.py    credentials = {"user": "bob"}
    a.py    if not password: return error or "missing"
    a.py    tokens = ["name", "number"]
    a.ts    const password = mode == "prod" ? first : second
    a.ts    rules = { password: (value) => !!value || 'Needed' }
    A.java  byte[] secret = text.getBytes("UTF-8");
    a.yml   max_tokens: 4096
""")
def test_keys_conditions_and_encodings_stay(path, marked):
    check(path, marked)


def test_expressions_over_several_lines():
    check(
        "a.py",
        """
        API_KEYS = [  # it's rotated
            "«hunter2»",  # "old"
            "«hunter3»", "«hunter4»",
        ]
        password = os.getenv(
            "DB_PW",
            "«hunter2»",
        )
        host = name or "localhost"
        """,
    )
    check(
        "a.ts",
        """
        const apiKey = mode === 'prod'
          ? '«hunter2»'
          : '«hunter3»'
        const config = {
          password:
            process.env.DB_PW ||
            '«hunter2»',
          host: 'localhost',
        }
        """,
    )


def test_base64_is_no_secret_even_where_it_spells_a_prefix():
    check("a.css", f"url(data:image/png;base64,{noise(90)}/AIza{noise(35)}+{noise(30)}AKID{noise(32)})")
    check("cert.pem", "\n".join([pem("CERTIFICATE")[0], *ROWS, pem("CERTIFICATE")[1]]))


@pytest.mark.parametrize(
    ("path", "row"),
    [
        ("id_rsa", "{}"),
        ("a.pem", "{}\r"),
        ("a.py", '    b"{}\\n"'),
        ("A.java", '  + "{}\\n"'),
        ("a.go", "// {}"),
    ],
)
def test_private_key_on_many_lines(path, row):
    check(path, "\n".join(map(row.format, [BEGIN, *(f"«{data}»" for data in ROWS), END, noise(64)])))


def test_encrypted_private_key():
    check("a.pem", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n«{ROWS[0]}»\n{END}")


def test_private_key_in_one_json_string():
    key = f"{BEGIN}\n«" + "\n".join(ROWS) + f"»\n{END}\n"
    check("account.json", json.dumps({"private_key": key, "id": noise(40)}, ensure_ascii=False))


def test_code_that_only_mentions_the_key_header():
    check("a.py", f'HEADER = "{BEGIN}"\nstrip(text)\nbody = text.replace("{BEGIN}", "").replace("{END}", "")')


def test_values_below_their_name():
    check(
        "a.py",
        """
        API_KEY = (
            "«abcdef»"
            "«ghijkl»"
        )
        names = (
            "abcdef"
        )
        def login(password):
            "Checks"
        if not password:
            "nothing"
        user.set_password(
            "«hunter2»",
            "sha256",
        )
        secret = '''
        «abcdef»
        '''
        """,
    )


def test_yaml_blocks():
    check(
        "a.yml",
        """
        password: |
          «first line»

          «second line»
        script: |
          echo hello
        env:
          - name: DB_PASSWORD
            value: "«hunter»"
          - name: DB_HOST
            value: db
          - name: API_TOKEN
            value: >-
              «abcdef»
          - name: OTHER_PASSWORD
            valueFrom:
              secretKeyRef: {name: db, key: password}
        """,
    )


def test_kubernetes_secret_but_not_the_config_map_beside_it():
    check(
        "a.yaml",
        """
        data:
          url: «aHR0cA==»
          file: |
            «anything»
        kind: Secret
        ---
        kind: ConfigMap
        data:
          url: plain
        """,
    )


def test_xml_name_and_value():
    check("site.xml", "<name>db.password</name>\n<value>«hive»</value>\n<name>db</name>\n<value>hive</value>")


@pytest.mark.parametrize(
    "marked",
    [
        "login fails when the password is «hunter2», see the log\r\nthanks\n",
        "Set the API key to '«abcdef»'",
        "cannot reach mongodb://bob:«hunter»@db/shop",
        "数据库密码是«abc123»，连不上",
        "Fix token: handle end of input",
        "the password is hashed twice; switch the password to argon2",
        "Fix password reset (#1234)",
        "修复密码为空时的错误",
        "",
    ],
)
def test_free_text(marked):
    assert mask_text(re.sub("[«»]", "", marked)) == re.sub("«.*?»", MASK, marked)


def test_range_past_the_end():
    assert mask_lines("a.py", ["a", "b"], 1, 9) == ["b"]
    assert mask_lines("a.py", ["a", "b"], 5, 9) == []


def test_reads_only_lines_near_the_range():
    class Watched(list):
        def __getitem__(self, index):
            read.update(range(len(self))[index] if isinstance(index, slice) else [index])
            return super().__getitem__(index)

    read = set()
    assert mask_lines("a.yml", Watched(["password: x"] * 10_000), 5000, 5001) == [f"password: {MASK}"]
    assert len(read) < 500


def test_secret_at_the_end_of_a_very_long_line():
    check("a.min.js", "a.password=f(b);" * 5000 + 'c={password:"«hunter2»"}')
