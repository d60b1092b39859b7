"""Each test has near misses: the lines without a comment, which must have no edge."""

from tests.languages.annotated import check, outline


def test_injection(project):
    files = {
        "Pricer.java": "interface Pricer {}",
        "Base.java": "abstract class Base implements Pricer {}",
        "Flat.java": "@Service class Flat extends Base {}",
        "NoBean.java": "class NoBean implements Pricer {}",
        "other/Pricer.java": "package other; interface Pricer {} @Service class Alien implements Pricer {}",
        "Mail.java": 'interface Mail {} @Service("fast") class Air implements Mail {}',
        "Sea.java": "@Component class Sea implements Mail {}",
        "Store.java": """
            interface Store {}
            @Primary @Repository class Disk implements Store {}
            @Repository class Tape implements Store {}
        """,
        "Setup.java": """
            import java.time.Clock;
            @Configuration class Setup {
              @Bean Clock clock(Pricer pricer) {} // => inject Flat.java::Flat
              Clock other(Pricer pricer) {}
            }
        """,
        "Shop.java": """
            import java.time.Clock;
            @Service class Shop {
              @Autowired Pricer pricer; // => inject Flat.java::Flat
              Pricer plain;
              @Autowired Mail any; // => inject Mail.java::Air?, inject Sea.java::Sea?
              @Autowired @Qualifier("fast") Mail sea; // => inject Mail.java::Air
              @Resource Mail sea; // => inject Sea.java::Sea
              @Inject List<Mail> all; // => inject Mail.java::Air, inject Sea.java::Sea
              @Autowired Store store; // => inject Store.java::Disk
              Shop(Clock clock) {} // => inject Setup.java::Setup.clock
            }
            class Plain { Plain(Pricer pricer) {} }
        """,
        "Till.java": """
            import lombok.RequiredArgsConstructor;
            @Service @RequiredArgsConstructor class Till {
              private final Pricer pricer; // => inject Flat.java::Flat
              private final Pricer own = null;
              private Pricer later;
            }
        """,
    }
    check(project, files, kinds=["inject"])


def test_lomboks_members_are_uses_of_their_class(project):
    files = {
        "Item.java": "class Item { void ship() {} }",
        "Order.java": """
            import lombok.*;
            @Data @Builder class Order {
              Item item; boolean paid; final int id; static Item shared;
              Item getSpare() {}
              Item spare;
            }
            class Bare { Item item; @Getter Item seen; }
        """,
        "Shop.java": """
            class Shop {
              void sell(Order order, Bare bare) {
                order.getItem().ship(); // => use Order.java::Order, Item.java::Item.ship
                order.isPaid(); // => use Order.java::Order
                order.setPaid(true); // => use Order.java::Order
                order.getSpare(); // => Order.java::Order.getSpare
                bare.getSeen(); // => use Order.java::Bare
                var made = Order.builder() // => use Order.java::Order
                  .paid(true).build(); // => use Order.java::Order
                made.getSpare(); // => Order.java::Order.getSpare
                order.getPaid(); order.setId(1); order.getShared(); bare.getItem();
              }
            }
        """,
    }
    check(project, files, kinds=["call", "use"])


def test_settings(project):
    files = {
        "shop/application.yml": """
            shop:
              max-size: 3  # not: a key
              note: |
                text: here
              hosts:
                - name: one
        """,
        "shop/application-eu.properties": "spring.main.banner=off\nshop.maxSize=4\n",
        "shop/compose.yml": "shop:\n  port: 1\n",
        "bank/application.yml": "shop:\n  max-size: 5\n",
        "shop/Shop.java": """
            class Shop {
              @Value("${shop.note:none}") String note; // => setting shop/application.yml::shop.note
              @Value("${shop.port}") int port;
              @Value("${shop.note.text}") String text;
              @Value("${shop.hosts.name}") String name;
              @Value("shop.note") String literal;
              static final String KEY = "shop" + ".hosts";
              Shop(@Value("${" + KEY + "}") String hosts) {} // => setting shop/application.yml::shop.hosts
            }
        """,
        "shop/Limits.java": """
            @ConfigurationProperties(prefix = "shop")
            class Limits { // => setting YML::shop, setting EU::shop.maxSize
              int maxSize; // => setting YML::shop.max-size, setting EU::shop.maxSize
              int minSize;
            }
        """.replace("YML", "shop/application.yml").replace("EU", "shop/application-eu.properties"),
    }
    check(project, files, kinds=["setting"])
    assert outline("compose.yml", files["shop/compose.yml"]) == []
    assert outline("application.yml", files["shop/application.yml"]) == [
        "variable shop 1/1/1/6",
        "variable shop.max-size 2/2/2/2",
        "variable shop.note 3/3/3/4",
        "variable shop.hosts 5/5/5/6",
    ]


def test_feign_clients(project):
    controller = """
        @RestController @RequestMapping("/orders") class Orders {
          static final String ONE = "/{id}";
          @GetMapping(ONE) void read() {}
          @RequestMapping(value = "/{id}/pay", method = RequestMethod.POST) void pay() {}
        }
    """
    files = {
        "shop/src/Orders.java": controller,
        "shop/src/application.yml": "spring:\n  application:\n    name: shop\n",
        "bank/src/Orders.java": controller,
        "bank/src/application.yml": "spring.application.name: bank\n",
        "web/src/Clients.java": """
            @FeignClient(name = "shop", path = "/orders") interface Shop {
              @GetMapping("{orderId}") void read(); // => route shop/src/Orders.java::Orders.read
              @PostMapping("/{id}/pay") void pay(); // => route shop/src/Orders.java::Orders.pay
              @DeleteMapping("/{id}") void delete();
              @GetMapping("/{id}/items") void items();
            }
            @FeignClient("elsewhere") interface Other { @GetMapping("/orders/{id}") void read(); }
            interface Plain { @GetMapping("/orders/{id}") void read(); }
        """,
    }
    check(project, files, kinds=["route"])
