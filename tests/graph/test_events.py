"""Each test has near misses: the lines without a comment, which must have no edge."""

from tests.helpers import shown_lines
from tests.languages.annotated import check

QUEUES = {
    "Queues.java": """
        import lombok.Getter;
        @Getter enum Queues {
          CANCEL("orders", "cancel"), WAIT("orders.ttl", "wait");
          private final String exchange;
          private final String name;
          Queues(String exchange, String name) { this.exchange = exchange; this.name = name; }
          String key() { return name; }
        }
    """,
    "Setup.java": """
        class Setup {
          @Bean DirectExchange now() { return new DirectExchange(Queues.CANCEL.getExchange()); }
          @Bean DirectExchange later() { return ExchangeBuilder.directExchange("orders.ttl").build(); }
          @Bean Queue cancels() { return new Queue("cancel.queue"); }
          @Bean Queue waiting() {
            return QueueBuilder.durable(Queues.WAIT.getName())
              .withArgument("x-dead-letter-exchange", Queues.CANCEL.getExchange())
              .deadLetterRoutingKey(Queues.CANCEL.key()).build();
          }
          @Bean Binding one(Queue cancels) { return BindingBuilder.bind(cancels).to(now()).with("cancel"); }
          @Bean Binding two() { return BindingBuilder.bind(waiting()).to(later()).with(Queues.WAIT.key()); }
        }
    """,
    "application.yml": "audit:\n  queue: trail\n",
    "Takers.java": """
        @RabbitListener(queues = "cancel.queue") class Canceller {
          @RabbitHandler void handle(Long id) {}
          void helper(Long id) {}
        }
        class Others {
          @RabbitListener(queues = "${audit.queue}") void audit() {}
          @RabbitListener(
            bindings = @QueueBinding(value = @Queue, exchange = @Exchange("news"), key = "eu.*"))
          void news() {}
        }
    """,
    "Sender.java": """
        import org.springframework.amqp.core.AmqpTemplate;
        class Sender {
          AmqpTemplate amqp; JmsTemplate jms;
          void delay(Queues any) {
            var wait = Queues.WAIT;
            amqp.convertAndSend(wait.getExchange(), wait.key(), 1); // => event Takers.java::Canceller.handle
          }
          void others(Queues any) {
            amqp.convertAndSend("orders", "cancel", 1); // => event Takers.java::Canceller.handle
            amqp.convertAndSend("trail", 1); // => event Takers.java::Others.audit
            amqp.convertAndSend("news", "eu.sale", 1); // => event Takers.java::Others.news
            amqp.convertAndSend("news", "eu.sale.big", 1);
            amqp.convertAndSend("orders", "wait", 1);
            amqp.convertAndSend(any.getExchange(), any.key(), 1);
            jms.convertAndSend("trail", 1);
          }
        }
    """,
}


def test_rabbit_follows_bindings_and_dead_letters(project):
    check(project, QUEUES, kinds=["event"])


def test_a_prompt_at_the_sender_shows_the_listener(project):
    project.write(QUEUES)
    assert 2 in shown_lines(project.json("prompt", "--at", "Sender.java:5"), "Takers.java")


def test_spring_events_and_buses(project):
    files = {
        "Events.java": "class Base {} class Paid extends Base {} class Sent {}",
        "other/Paid.java": "package other; class Paid {} class Far { @EventListener void on(Paid paid) {} }",
        "Ears.java": """
            class Ears implements ApplicationListener<Sent> {
              @EventListener void paid(Paid paid) {}
              @TransactionalEventListener(Base.class) void any() {}
              public void onApplicationEvent(Sent sent) {}
              @Subscribe void bus(Paid paid) {}
              void plain(Paid paid) {}
            }
        """,
        "Shop.java": """
            import com.google.common.eventbus.EventBus;
            class Shop {
              void sell(Publisher spring, EventBus bus, Http http, Paid paid) {
                spring.publishEvent(paid); // => event Ears.java::Ears.paid, event Ears.java::Ears.any
                spring.publishEvent(new Base()); // => event Ears.java::Ears.any
                spring.publishEvent(new Sent()); // => event Ears.java::Ears.onApplicationEvent
                bus.post(paid); // => event Ears.java::Ears.bus
                EventBus.getDefault().post(paid); // => event Ears.java::Ears.bus
                bus.post(new Sent());
                http.post(paid);
              }
            }
        """,
    }
    check(project, files, kinds=["event"])


def test_django_signals(project):
    files = {
        "signals.py": """
            import django.dispatch, socket
            paid = django.dispatch.Signal()
            sent = django.dispatch.Signal()
            wire = socket.socket()
            class Order: ...
            class Gift: ...
        """,
        "other.py": "from django.dispatch import Signal\npaid = Signal()\n",
        "ears.py": """
            import other, signals
            from django.dispatch import receiver
            @receiver([signals.paid, signals.sent], sender=signals.Order)
            def orders(): ...
            @receiver(other.paid)
            def far(): ...
            def every(): ...
            def ready():
                signals.paid.connect(every)
                signals.wire.connect(every)
        """,
        "shop.py": """
            from signals import Gift, Order, paid, sent, wire
            paid.send(sender=Order)  # => event ears.py::orders, event ears.py::every
            paid.send_robust(Gift)  # => event ears.py::every
            sent.send(Gift)
            wire.send(Order)
        """,
    }
    check(project, files, kinds=["event"])
