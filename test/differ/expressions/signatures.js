// How each filter, test, method and operator is called, one way to a line: SOURCE -> TYPE OF THE RESULT.
// `<type>` is an operand from values.js, and `<a|b>` one of these words as a string.
// In a call, an argument that ends in `?` may be left out, and one with a name may be given by position until `*`.
// One that ends in `!` is never an odd value, since the result would then be left to chance or the clock.

const lines = (text) => text.trim().split(/\s*\n\s*/);
const each = (names, line) => names.split(' ').map((name) => line.replace('NAME', name));

export const FILTERS = [
  ...each('lower upper capitalize title quote string urlencode urldecode striptags pprint', '<text> | NAME -> text'),
  ...each('e escape forceescape safe md5 sha1 checksum', '<text> | NAME -> text'),
  ...each('string pprint quote type_debug', '<any> | NAME -> text'),
  ...each('basename dirname normpath realpath expanduser expandvars win_basename win_dirname', '<path> | NAME -> path'),
  ...each('splitext win_splitdrive fileglob', '<path> | NAME -> texts'),
  ...each('length count', '<list> | NAME -> int'),
  ...each('first last', '<list> | NAME -> any'),
  ...each('min max', '<numbers> | NAME -> number'),
  ...each('min max', '<texts> | NAME(case_sensitive=<bool>?) -> text'),
  ...each('min max', '<records> | NAME(*, attribute=<field>) -> dict'),
  ...each('default d', '<any> | NAME(default_value=<any>?, boolean=<bool>?) -> any'),
  ...each('union intersect difference symmetric_difference', '<list> | NAME(<list>) -> unordered'),
  ...each('union intersect difference symmetric_difference', '<numbers> | NAME(<numbers>) | sort -> numbers'),
  ...each('select reject', '<list> | NAME(<string|number|none|mapping|truthy|defined>?) -> list'),
  ...each('select reject', '<numbers> | NAME(<gt|le|eq|ne|divisibleby>, <int>) -> numbers'),
  ...each('select reject', '<texts> | NAME(<match|search|regex>, <pattern>) -> texts'),
  ...each('selectattr rejectattr', '<records> | NAME(<field>, <defined|undefined|string>?) -> records'),
  ...each('selectattr rejectattr', '<records> | NAME(<field>, <eq|equalto|ne|in|contains>, <scalar>) -> records'),
  ...each('to_json to_nice_json', '<any> | NAME(*, indent=<count>?, sort_keys=<bool>?, ensure_ascii=<bool>?) -> json'),
  ...each(
    'to_yaml to_nice_yaml',
    '<any> | NAME(*, indent=<count>?, width=<count>?, sort_keys=<bool>?, explicit_start=<bool>?) -> yaml',
  ),
  ...each('to_json to_nice_json tojson to_yaml to_nice_yaml', '<dict> | NAME -> text'),
  ...lines(`
    missing | default(<any>) -> any
    <any> | mandatory(msg=<text>?) -> any
    <any> | ternary(true_val=<any>, false_val=<any>, none_val=<any>?) -> any
    <truth> | bool -> bool
    <scalar> | bool -> bool
    <numeral> | int(default=<scalar>?, base=<count>?) -> int
    <scalar> | int -> int
    <numeral> | float(default=<scalar>?) -> float
    <scalar> | float -> float
    <text> | list -> texts
    <dict> | list -> list
    <text> | length -> int
    <number> | abs -> number
    <number> | round(precision=<index>?, method=<common|ceil|floor>?) -> number
    <number> | pow(<index>) -> float
    <number> | root(base=<count>?) -> float
    <number> | log(base=<count>?) -> float
    <number> | human_readable(isbits=<bool>?, unit=<K|M|g|B>?) -> text
    <size> | human_to_bytes(default_unit=<K|M|B>?, isbits=<bool>?) -> int
    <number> | filesizeformat(binary=<bool>?) -> text
    <int> | random(start=<count>?, step=<count>?, seed=<key>!) -> int
    <list> | random(*, seed=<key>!) -> any
    <list> | shuffle(seed=<key>!) -> list
    <text> | trim(chars=<letter>?) -> text
    <text> | center(width=<count>?) -> text
    <text> | replace(old=<letter>, new=<text>, count=<index>?) -> text
    <text> | split(sep=<letter>?, maxsplit=<index>?) -> texts
    <text> | truncate(length=<count>?, killwords=<bool>?, end=<letter>?, leeway=<count>?) -> text
    <text> | wordwrap(width=<count>?, break_long_words=<bool>?, wrapstring=<letter>?, break_on_hyphens=<bool>?) -> text
    <text> | wordcount -> int
    <text> | indent(width=<count>?, first=<bool>?, blank=<bool>?) -> text
    <text> | comment(style=<plain|c|cblock|erlang|xml>?, *, decoration=<letter>?, prefix=<letter>?, postfix_count=<count>?) -> text
    <text> | reverse -> text
    <text> | urlize(trim_url_limit=<count>?, nofollow=<bool>?, target=<key>?, rel=<key>?) -> text
    <percent> | format(<scalar>) -> text
    <text> | regex_replace(pattern=<pattern>, replacement=<replacement>?, ignorecase=<bool>?, multiline=<bool>?, count=<count>?) -> text
    <text> | regex_search(<pattern>, *, ignorecase=<bool>?, multiline=<bool>?) -> any
    <text> | regex_search(<pattern>, <\\0|\\1|\\2>) -> any
    <text> | regex_findall(<pattern>, multiline=<bool>?, ignorecase=<bool>?) -> list
    <text> | regex_escape(re_type=<python|posix_basic>?) -> text
    <text> | b64encode(encoding=<encoding>?, urlsafe=<bool>?) -> base64
    <base64> | b64decode(encoding=<encoding>?, urlsafe=<bool>?) -> text
    <text> | hash(hashtype=<md5|sha1|sha256|sha512|sha3_256|blake2b>?) -> text
    <text> | to_uuid(namespace=<11111111-2222-3333-4444-555555555555>?) -> text
    <text> | vault(<key>, salt=<key>!, vault_id=<key>?) -> text
    <text> | vault('key') | unvault(<key|other>) -> text
    <json> | from_json -> any
    <yaml> | from_yaml -> any
    <yaml> | from_yaml_all -> list
    <any> | tojson(indent=<count>?) -> json
    <dateFormat> | strftime(second=<count>!, utc=<bool>?) -> text
    <dateFormat> | strftime(1700000000.5) -> text
    <dateText> | to_datetime -> date
    <url> | urlsplit(query=<scheme|hostname|port|path|query|username|netloc>?) -> any
    <url> | urldecode -> text
    <dict> | urlencode -> text
    <pairs> | urlencode -> text
    <dict> | xmlattr(autospace=<bool>?) -> text
    <path> | relpath(<path>) -> path
    <paths> | path_join -> path
    <paths> | commonpath -> path
    <list> | join(d=<letter>?) -> text
    <records> | join(d=<letter>, attribute=<field>) -> text
    <list> | reverse -> list
    <list> | list -> list
    <list> | unique(case_sensitive=<bool>?) -> list
    <texts> | unique(case_sensitive=<bool>?) -> texts
    <records> | unique(*, attribute=<field>) -> records
    <texts> | sort(reverse=<bool>?, case_sensitive=<bool>?) -> texts
    <numbers> | sort(reverse=<bool>?) -> numbers
    <records> | sort(*, attribute=<field>, reverse=<bool>?) -> records
    <records> | groupby(attribute=<field>, default=<key>?, case_sensitive=<bool>?) -> list
    <numbers> | sum(*, start=<number>?) -> number
    <records> | sum(attribute=<id>) -> int
    <list> | flatten(levels=<count>?, skip_nulls=<bool>?) -> list
    <list> | batch(linecount=<count>, fill_with=<scalar>?) -> list
    <list> | slice(slices=<count>, fill_with=<scalar>?) -> list
    <list> | zip(<list>, <list>?) -> list
    <list> | zip_longest(<list>, *, fillvalue=<scalar>?) -> list
    <few> | product(<few>, <few>?) -> list
    <few> | permutations(<count>?) -> list
    <few> | combinations(<count>) -> list
    <list> | map(<string|int|upper|bool|type_debug|to_json|default>) -> list
    <texts> | map('regex_replace', <pattern>, <replacement>) -> texts
    <records> | map(*, attribute=<field>, default=<scalar>?) -> list
    <records> | subelements(<groups>, skip_missing=<bool>?) -> list
    <records> | rekey_on_member(key=<field>, duplicates=<error|overwrite>?) -> dict
    <records> | items2dict(key_name=<name|id>, value_name=<name|groups>) -> dict
    <items> | items2dict -> dict
    <dict> | dict2items(key_name=<key>?, value_name=<key>?) -> items
    <dict> | items -> pairs
    <dict> | dictsort(case_sensitive=<bool>?, by=<key|value>?, reverse=<bool>?) -> pairs
    <dict> | combine(<dict>, <dict>?, *, recursive=<bool>?, list_merge=<replace|keep|append|prepend|append_rp|prepend_rp>?) -> dict
    <records> | combine -> dict
    <key> | extract(container=settings, morekeys=<key>?) -> any
    <index> | extract(<list>) -> any
    <date> | attr(<year|day|hour>) -> any
  `),
];

export const TESTS = [
  ...each(
    'none true false boolean integer float number string mapping sequence iterable callable',
    '<any> is NAME -> bool',
  ),
  ...each('defined undefined escaped nan isnan vault_encrypted', '<any> is NAME -> bool'),
  ...each('eq equalto ne', '<any> is NAME(<any>) -> bool'),
  ...each('lt le gt ge lessthan greaterthan divisibleby', '<number> is NAME(<number>) -> bool'),
  ...each('== != < <= > >=', "<numbers> | select('NAME', <number>) -> numbers"),
  ...each('even odd', '<int> is NAME -> bool'),
  ...each('lower upper', '<text> is NAME -> bool'),
  ...each('all any', '<list> is NAME -> bool'),
  ...each('subset issubset superset issuperset', '<few> is NAME(<few>) -> bool'),
  ...each('truthy falsy', '<any> is NAME(convert_bool=<bool>?) -> bool'),
  ...each('truthy falsy', '<truth> is NAME(convert_bool=<bool>?) -> bool'),
  ...each('match search', '<text> is NAME(pattern=<pattern>, ignorecase=<bool>?, multiline=<bool>?) -> bool'),
  ...each(
    'exists link_exists file is_file directory is_dir link is_link mount is_mount abs is_abs vaulted_file',
    '<path> is NAME -> bool',
  ),
  ...each('same_file is_same_file', '</etc|/bin/sh|hosts> is NAME(</etc/.|/bin/sh>) -> bool'),
  ...each('failed failure success succeeded successful changed change skipped skip', '<result> is NAME -> bool'),
  ...each('unreachable reachable timedout started finished', '<result> is NAME -> bool'),
  ...each('uri url', "<url> is NAME(schemes=['https', 'file']?) -> bool"),
  ...each('filter test', '<upper|odd|ansible.builtin.bool|nope> is NAME -> bool'),
  ...each(
    'version version_compare',
    '<version> is NAME(<version>, operator=<eq|lt|ge|!=|le|gt>?, *, version_type=<loose|strict|semver|pep440>?) -> bool',
  ),
  ...lines(`
    <version> is version(<version>, <lt|ge>, strict=<bool>) -> bool
    <text> is regex(pattern=<pattern>, ignorecase=<bool>?, multiline=<bool>?, match_type=<match|search|fullmatch>?) -> bool
    <url> is urn -> bool
    <any> is sameas(true) -> bool
    <any> is not sameas(none) -> bool
    <scalar> is in(<list>) -> bool
    <list> is contains(<scalar>) -> bool
  `),
];

/** These need Ansible's collections, or Python libraries that ansible-core lacks. */
export const OF_COLLECTIONS = [
  ...each(
    'ipaddr ipv4 ipv6',
    '<ip> | ansible.utils.NAME(query=<address|network|netmask|prefix|host|net|private|public|int|size|broadcast|first_usable|last_usable|revdns|subnet|1|-1>?) -> any',
  ),
  ...each('ipaddr ipv4 ipv6 ipwrap cidr_merge', '<ips> | ansible.utils.NAME -> ips'),
  ...each('ipmath nthhost next_nth_usable previous_nth_usable ipcut', '<ip> | ansible.utils.NAME(<index>) -> any'),
  ...each('network_in_network network_in_usable', '<ip> | ansible.utils.NAME(<ip>) -> bool'),
  ...each('hwaddr macaddr', '<mac> | ansible.utils.NAME(<bare|cisco|linux|unix|win|pgsql|int|bool>?) -> any'),
  ...each('ip ipv4 ipv6 ip_address ipv4_address ipv6_address', '<ip> is ansible.utils.NAME -> bool'),
  ...lines(`
    <ip> | ansible.utils.ipwrap -> any
    <ipv4> | ansible.utils.ipsubnet(<20|26|31>?, <index>?) -> any
    <ipv4> | ansible.utils.ip4_hex(<letter>?) -> text
    <ipv6> | ansible.utils.ipv6form(<expand|compress|x509>) -> text
    <ipv6> | ansible.utils.slaac(<mac>) -> any
    <ips> | ansible.utils.reduce_on_network(<ip>) -> ips
    <smallNetwork> | ansible.utils.usable_range -> dict
    <text> | password_hash(hashtype=<sha512|sha256>!, salt=<salt|a.b/9>!, *, rounds=1000) -> text
    <pairs> | community.general.dict -> dict
    <texts> | community.general.version_sort(reverse=<bool>?) -> texts
    <records> | community.general.json_query(<[].name|[0]|[].groups[]|length(@)|max_by(@,&id)|[?groups].id>) -> any
    <dict> | community.general.json_query(<a|a.x|*|keys(@)|[a,b]>) -> any
  `),
];

export const METHODS = [
  ...each('lower upper casefold capitalize title swapcase', '<text>.NAME() -> text'),
  ...each(
    'islower isupper istitle isalpha isalnum isdecimal isdigit isnumeric isascii isidentifier isprintable isspace',
    '<text>.NAME() -> bool',
  ),
  ...each('strip lstrip rstrip', '<text>.NAME(<letter>?) -> text'),
  ...each('removeprefix removesuffix', '<text>.NAME(<letter>) -> text'),
  ...each('startswith endswith', '<text>.NAME(<letter>, <index>?, <index>?) -> bool'),
  ...each('find rfind index rindex count', '<text>.NAME(<letter>, <index>?, <index>?) -> int'),
  ...each('split rsplit', '<text>.NAME(sep=<letter>?, maxsplit=<index>?) -> texts'),
  ...each('partition rpartition', '<text>.NAME(<letter>) -> texts'),
  ...each('ljust rjust center', '<text>.NAME(<count>, <fill>?) -> text'),
  ...each('zfill expandtabs', '<text>.NAME(<count>) -> text'),
  ...each('keys values items', '<dict>.NAME() -> list'),
  ...each('count index', '<list>.NAME(<scalar>) -> int'),
  ...each('isoformat ctime', '<date>.NAME() -> text'),
  ...each('weekday isoweekday toordinal', '<date>.NAME() -> int'),
  ...each('bit_length bit_count', '<int>.NAME() -> int'),
  ...each('date time timestamp isocalendar astimezone', 'moment.NAME() | string -> text'),
  ...each('append remove', '[names.NAME(<scalar>), names] -> list'),
  ...each('clear reverse sort', '[ports.NAME(), ports] -> list'),
  ...each('clear popitem', '[settings.NAME(), settings] -> list'),
  ...lines(`
    <text>.replace(<letter>, <text>, <index>?) -> text
    <text>.splitlines(<bool>?) -> texts
    <letter>.join(<texts>) -> text
    <braces>.format(<scalar>) -> text
    <braces>.format(<number>) -> text
    <text>.encode(<encoding>?, <ignore|replace|strict>?) -> bytes
    <bytes>.decode(<encoding>?, <ignore|replace|strict>?) -> text
    <bytes>.hex() -> text
    <dict>.get(<key>, <any>?) -> any
    <dict>.copy() -> dict
    <dict>.copy().pop(<key>, <any>?) -> any
    <dict>.copy().setdefault(<key>, <any>?) -> any
    <list>.copy().pop(<index>?) -> any
    [names.extend(<list>), names] -> list
    [names.insert(<index>, <any>), names] -> list
    [settings.update(<dict>), settings] -> list
    dict.fromkeys(<few>, <any>?) -> dict
    <text>.translate(<translation>) -> text
    word.maketrans(<letter>, <letter>, <letter>?) -> dict
    '{a}'.format_map(<dict>) -> text
    moment.strptime(<dateText>, '%Y-%m-%d %H:%M:%S') -> date
    moment.fromtimestamp(<count>) -> date
    moment.utcnow() is string -> bool
    <float>.is_integer() -> bool
    <date>.strftime(<dateFormat>) -> text
    <date>.replace(*, day=<count>?, month=<count>?) -> date
    <duration>.total_seconds() -> float
    <duration>.days -> int
    dict(<pairs>, *, a=<any>?) -> dict
    range(<index>, <count>?, <index>?) | list -> numbers
  `),
];

export const OPERATORS = [
  ...each('+ - * / // %', '<number> NAME <number> -> number'),
  ...each('+ - * // %', '<int> NAME <int> -> int'),
  ...each('< <= > >= == !=', '<number> NAME <number> -> bool'),
  ...each('< >= ==', '<text> NAME <text> -> bool'),
  ...each('< ==', '<numbers> NAME <numbers> -> bool'),
  ...each('== !=', '<any> NAME <any> -> bool'),
  ...each('and or', '<any> NAME <any> -> any'),
  ...lines(`
    <number> ** <index> -> number
    -<number> -> number
    +<number> -> number
    not <any> -> bool
    <index> < <number> <= <number> -> bool
    <any> ~ <any> -> text
    <text> + <text> -> text
    <list> + <list> -> list
    <letter> * <index> -> text
    <few> * <index> -> list
    <percent> % <scalar> -> text
    <percent> % <number> -> text
    '%s-%s' % (<any>, <any>) -> text
    <letter> in <text> -> bool
    <scalar> in <list> -> bool
    <key> not in <dict> -> bool
    <any> if <any> else <any> -> any
    <list>[<index>] -> any
    <text>[<index>] -> text
    <dict>[<key>] -> any
    <dict>.a -> any
    <list>[<index>:<index>] -> list
    <text>[<index>:] -> text
    <text>[::<index>] -> text
    [<any>, <any>] -> list
    { <scalar>: <any> } -> dict
    <date> - <duration> -> date
    <date> < <date> -> bool
  `),
];
