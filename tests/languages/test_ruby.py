from tests.languages.annotated import CALLS, check, outline


def test_symbols():
    source = """
        module Acme
          # Sells.
          class Shop < Base
            # Not its signature.
            LIMIT = 3
            attr_reader :size, :name

            def initialize(a,
                           b)
              # Nor this.
              local = 1
            end

            def self.open = new
          end
        end
        class Acme::Cart; end
        def main; end
    """
    assert outline("a.rb", source) == [
        "namespace Acme 1/1/1/16",
        "class Acme.Shop 2/3/3/15",
        "variable Acme.Shop.LIMIT 4/5/5/5",
        "method Acme.Shop.size 6/6/6/6",
        "method Acme.Shop.name 6/6/6/6",
        "constructor Acme.Shop.initialize 8/8/9/12",
        "method Acme.Shop.open 14/14/14/14",
        "class Acme.Cart 17/17/17/17",
        "function main 18/18/18/18",
    ]


def test_requires_and_constants(project):
    files = {
        "lib/acme/tax.rb": "module Acme\n  class Tax\n    def self.rate; end\n  end\nend\n",
        "lib/helper.rb": "def helper; end\n",
        "lib/unloaded.rb": "def unloaded; end\nclass Tax\n  def self.rate; end\nend\n",
        "app/main.rb": """
            require "json"
            require "acme/tax" # => import lib/acme/tax.rb::
            require_relative "../lib/helper" # => import lib/helper.rb::
            helper # => lib/helper.rb::helper
            unloaded
            Acme::Tax.rate # => lib/acme/tax.rb::Acme.Tax.rate
            module Acme
              Tax.rate # => lib/acme/tax.rb::Acme.Tax.rate
              ::Tax.rate # => lib/unloaded.rb::Tax.rate
            end
            class Acme::Cart
              Tax.rate # => lib/unloaded.rb::Tax.rate
            end
        """,
    }
    check(project, files, (*CALLS, "import"))


def test_receivers(project):
    files = {
        "db.rb": """
            class Store
              def close; end
              def put; end
            end
            module Logged
              def close; end
            end
            class Db < Store # => inherit Store
              def self.open = new # => Db
              def open; end
              def put # => implement Store.put
                super # => Store.put
              end
              alias write put
            end
        """,
        "more.rb": "class Db\n  include Logged # => inherit db.rb::Logged\n  def flush; end\nend\n",
        "shop.rb": """
            class Shop
              attr_accessor :db
              def initialize
                @db = Db.open # => db.rb::Db.open
              end
              def helper; end
              def run(stream)
                @db.open # => db.rb::Db.open#2
                db.close # => Shop.db, db.rb::Logged.close
                @db.flush # => more.rb::Db.flush
                @db.write # => db.rb::Db.put
                stream.close
                stream.each { |helper| helper }
                helper # => Shop.helper
                self.db = nil # => Shop.db
                db = stream
                db.close
              end
            end
        """,
    }
    check(project, files)
