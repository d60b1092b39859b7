from tests.languages.annotated import CALLS, check, outline


def test_symbols():
    source = """
        <h1>Shop</h1>
        <?php
        namespace Acme;

        /** Sells. */
        #[Entity]
        class Shop
        {
            public function __construct(
                private int $size,
            ) {
            }
            abstract function add();
        }
        trait Logged {}
        interface Pricer {}
        enum Kind {}
        const LIMIT = 3;
        function main() {}
    """
    assert outline("a.php", source) == [
        "class Shop 5/6/8/14",
        "constructor Shop.__construct 9/9/11/12",
        "method Shop.add 13/13/13/13",
        "class Logged 15/15/15/15",
        "interface Pricer 16/16/16/16",
        "enum Kind 17/17/17/17",
        "variable LIMIT 18/18/18/18",
        "function main 19/19/19/19",
    ]


def test_namespaces(project):
    files = {
        "tax.php": "<?php namespace Acme\\Money; class Tax {} function rate() {}",
        "top.php": "<?php class Top {} function helper() {}",
        "main.php": r"""
            <?php
            namespace Acme;
            use Acme\Money\{Tax as T}; // => import tax.php::, import tax.php::Tax
            use function Acme\Money\rate; // => import tax.php::, import tax.php::rate
            require_once __DIR__ . '/top.php'; // => import top.php::
            new T(rate()); // => tax.php::Tax, tax.php::rate
            new Money\Tax; // => tax.php::Tax
            helper(); // => top.php::helper
            new \Top(); // => top.php::Top
            new Top(); new Tax();
            namespace Other;
            new T(rate());
        """,
    }
    check(project, files, (*CALLS, "import"))


def test_receivers(project):
    source = """
        <?php
        interface Store { function put(); }
        trait Logged { function log() {} }
        class Db implements Store { // => implement Store
            use Logged; // => inherit Logged
            function put() {} // => implement Store.put
            static function open(): static { return new static(); } // => Db
        }
        class Shop {
            /** @var Db[] */
            private $all;
            function __construct(private ?Store $store) {
                $this->db = Db::open(); // => Db.open
            }
            function run(PDO $pdo, Db $db) {
                $this->store?->put(); // => Store.put
                $this->db->LOG(); // => Logged.log
                foreach ($this->all as $key => $each) $each->put(); // => Db.put
                $pdo->put();
                array_map(fn($db) => $db->put(), []);
                array_map(fn() => $db->put(), []); // => Db.put
                function () { $db->put(); };
                function () use ($db) { $db->put(); }; // => Db.put
                [$db] = $pdo->all();
                $db->put();
            }
        }
    """
    check(project, {"a.php": source})
