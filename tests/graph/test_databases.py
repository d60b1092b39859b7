"""Each test has near misses: the lines without a comment, which must have no edge."""

from tests.languages.annotated import check, outline

SCHEMA = """
    -- CREATE TABLE noted (id int);
    CREATE TABLE IF NOT EXISTS `orders` (
      id int COMMENT 'one; only'
    );
    /*
    CREATE TABLE dropped (id int);
    */
    create table shop.order_item (id int);
    CREATE TABLE status (id int);
"""


def test_tables_are_symbols_and_other_xml_is_plain():
    expected = ["table orders 2/2/2/4", "table order_item 8/8/8/8", "table status 9/9/9/9"]
    assert outline("schema.sql", SCHEMA) == expected
    assert outline("pom.xml", '<project><select id="a"/></project>') == []


def test_mybatis(project):
    files = {
        "db.sql": SCHEMA,
        "m.xml": """
            <mapper namespace="shop.Orders">
              <sql id="columns">id</sql>
              <select id="find">
                select <include refid="columns"/> <!-- => use columns -->
                from orders o, <!-- => table db.sql::orders -->
                  order_item i <!-- => table db.sql::order_item -->
                where o.note = 'from status' <if test="a > 1">for update</if>
              </select>
              <!-- <delete id="drop">delete from orders</delete> -->
              <insert id="save">
                insert into orders_${year} values (1) on duplicate key update status = 1
              </insert>
            </mapper>
        """,
        "Orders.java": """
            package shop;
            interface Orders {
              void find(); // => statement m.xml::find, table db.sql::orders, table db.sql::order_item
              void save(); // => statement m.xml::save
              void drop();
              void columns();
              @Select("select * from " + "status") void states(); // => table db.sql::status
            }
        """,
        "bank/Orders.java": "package bank; interface Orders { void find(); }",
    }
    check(project, files, kinds=["statement", "table", "use"])


def test_entities(project):
    source = """
        @Entity class OrderItem {} // => table db.sql::order_item
        @Entity @Table(name = "ORDERS") class Sale {} // => table db.sql::orders
        @TableName("status") class State {} // => table db.sql::status
        @Entity @Table(name = "elsewhere") class Status {}
        class Orders {}
    """
    check(project, {"db.sql": SCHEMA, "All.java": source}, kinds=["table"])
